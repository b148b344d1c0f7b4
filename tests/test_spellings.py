"""What people write, and what Babel writes for them, reads back right or not at all."""

import datetime as dt
import re
from decimal import Decimal

import pytest
from babel.dates import format_date, format_datetime
from babel.numbers import format_currency, format_decimal, format_percent, get_decimal_symbol
from hypothesis import assume, given
from hypothesis import strategies as st

from spacy_spanie.errors import SpanieError
from spacy_spanie.schema import Field, Schema
from spacy_spanie.values.fields import find_readings, read_values, type_fields

SPELLINGS = {
    "money": """
        ($310.50) → -310.5 USD
        –$310.50 → -310.5 USD
        ▲ 5,000円 → -5000 JPY
        R$ 75.00 → 75 BRL
        NZ$75.00 → 75 NZD
        MX$750 → 750 MXN
        CN¥750 → 750 CNY
        85.000 EUR → 85000 EUR
        EUR 2 500,00 → 2500 EUR
        €12 500 → 12500 EUR
        1 250.00 € → 1250 EUR
        CHF 3’450.60 → 3450.6 CHF
        3'450.60 CHF → 3450.6 CHF
        $2.5M → 2500000 USD
        $40k → 40000 USD
        金伍拾万円 → 500000 JPY
        一、二〇〇、〇〇〇円 → 1200000 JPY
        12円50銭 → 12.5 JPY
        $-310.50 → -310.5 USD
        $(310.50) → -310.5 USD
        ¥-5,000 → -5000 JPY
        1.234,56 € → 1234.56 EUR
        $.75 → 0.75 USD
        金壱百萬円 → 1000000 JPY
        Five Hundred Dollars ($500.00) → 500 USD
        RM 9.00 → 9 MYR
        $1,234.56- → -1234.56 USD
        ￥５，０００－ → 5000 JPY
        (310,50 €) → -310.5 EUR
        ₹1,50,000/- → 150000 INR
        INR 2.5 crore → 25000000 INR
        SEK 1 250:- → 1250 SEK
        1 250,50 zł → 1250.5 PLN
        €1 250/month → 1250 EUR
        1.250 € → 1250 EUR
        1,5 Mio. € → 1500000 EUR
        1억 2천만원 → 120000000 KRW
        人民币壹万贰仟叁佰元整 → 12300 CNY
        $100 CAD → 100 CAD
        500 Mexican pesos → 500 MXN
        five dollars and fifty cents → 5.5 USD
        One Thousand Two Hundred and 50/100 Dollars → 1200.5 USD
        two and a half million dollars → 2500000 USD
        $100 (€90) → 100 USD; 90 EUR
        $100.00 ($50.00) → 100 USD; -50 USD
        ①5,000円 → 5000 JPY
        0千円 → 0 JPY
        1,250 Mio. € →
        $24 95 →
        $1,200¹ →
        $1,2001 →
        $1,23,4 →
        $1O0 →
        $5-10 million →
        100~200円 →
        ₹2.5 Cr →
        KWD 1.250 →
        Z$100 →
        fee ($50) →
        数百万円 →
    """,
    "number": """
        120m² → 120
        12,50,000 → 1250000
        1,5 → 1.5
        (1,250) → -1250
        2 1/2 → 2.5
        40k → 40000
        5m → 5
        120 m2 → 120
        ١٢٣ → 123
        1.250 →
        1.5E+06 →
        12/30/19 →
        1万1万 →
    """,
    "date": """
        16 Apr 20 → 2020-04-16
        Apr 16, '20 → 2020-04-16
        the fifth day of March, 2012 → 2012-03-05
        16APR2020 → 2020-04-16
        16/Apr/2020 → 2020-04-16
        16. April 2020 → 2020-04-16
        20260819 → 2026-08-19
        the 18th day of April, 2001 → 2001-04-18
        the twenty-first day of May, two thousand and twelve → 2012-05-21
        16-Apr-20 → 2020-04-16
        Apr16/20 → 2020-04-16
        12/30/19 → 2019-12-30
        2020년 4월 16일 → 2020-04-16
        民國109年4月16日 → 2020-04-16
        1er avril 2020 → 2020-04-01
        April 16-18, 2020 → 2020-04-16; 2020-04-18
        令和8年10月1日から31日まで → 2026-10-01; 2026-10-31
        令和8年10月1日から30日以内 → 2026-10-01
        30/12/19 →
        April 16, 202 →
    """,
    "datetime": """
        March 9, 2026 at 2.30 pm → 2026-03-09T14:30
        March 9, 2026 at 10.05 am → 2026-03-09T10:05
        令和8年3月9日 午後1時から3時まで → 2026-03-09T13:00; 2026-03-09T15:00
        March 9, 2026, 2:00-4:00 pm → 2026-03-09T14:00; 2026-03-09T16:00
        2026-03-09T14:30:00+09:00 → 2026-03-09T14:30
        2026-03-09T14:30-05:00 → 2026-03-09T14:30
        9 mars 2026 à 14h30 → 2026-03-09T14:30
        26.5.1998 13.59.00 → 1998-05-26T13:59
        March 9, 2026 11-1 pm → 2026-03-09T11:00; 2026-03-09T13:00
        March 9, 2026 22:00-02:00 → 2026-03-09T22:00; 2026-03-10T02:00
        令和8年3月9日 午前10時から3時 → 2026-03-09T10:00; 2026-03-09T15:00
        March 9, 2026 half past two pm →
    """,
    "phone": """
        030/23125123 → 03023125123
        +44 (0)20 7946 0958 → +442079460958
        +81 03-1234-5678 → +81312345678
        +49 30/23125123 → +493023125123
        0171 123 456 78 → 017112345678
        2020-04-16 →
    """,
    "duration": """
        1 1/2 years → P1Y6M
        the second anniversary → P2Y
        one and a half years → P1Y6M
        a year and a half → P1Y6M
        a two-year period → P2Y
        third (3rd) anniversary → P3Y
        2 yrs 3 mos → P2Y3M
        24 mois → P24M
        P1Y6M → P1Y6M
        1 year, 2 years → P1Y; P2Y
        two (3) years →
        2-3 years →
    """,
    "year": """
        FY26 → 2026
        FY2025/26 →
    """,
    "percent": """
        3% → 3
        3,5 % → 3.5
        4.125% → 4.125
        (2.5)% → -2.5
        ten percent (10%) → 10
        3割5分 → 35
        3 →
        5-10% →
    """,
}
LOCALES = st.sampled_from(
    "en en_GB en_IN de de_CH de_AT fr fr_BE es it pt pt_PT nl sv da nb fi pl cs hu ro el tr ru uk "  # noqa: SIM905
    "ar ar_EG he fa hi bn th vi id ms ja zh_Hant ko".split()
)
AMOUNTS = st.integers(-(10**12), 10**12).map(lambda cents: Decimal(cents) / 100)
DAYS = st.dates(dt.date(1969, 1, 1), dt.date(2068, 12, 31))


@pytest.mark.parametrize(
    ("kind", "row"),
    [(kind, row.strip()) for kind, rows in SPELLINGS.items() for row in rows.strip().splitlines()],
)
def test_spellings(kind, row):
    text, expected = map(str.strip, row.split("→"))
    assert "; ".join(map(str, read_values(text, kind))) == expected


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("$1.250", {"decimal_mark": ","}, "1250 USD"),
        ("$1.250", {"decimal_mark": "."}, "1.25 USD"),
        ("$1,234.50", {"decimal_mark": ","}, "1234.5 USD"),
        ("$5", {"currency": "CAD"}, "5 CAD"),
        ("$5", {"currency": "EUR"}, "5 USD"),
        ("US$5", {"currency": "CAD"}, "5 USD"),
        ("¥5", {"currency": "CNY"}, "5 CNY"),
        ("5 kr", {"currency": "NOK"}, "5 NOK"),
        ("Rs. 5", {"currency": "INR"}, "5 INR"),
        ("116.28", {"currency": "MYR"}, "116.28 MYR"),
    ],
)
def test_settings_settle_what_could_mean_two_things(text, settings, expected):
    assert read_values(text, "money", **settings) == [expected]


@pytest.mark.parametrize(
    "settings",
    [{"type": "colour"}, {"type": "choice"}, {"date_order": "YMD"}, {"decimal_mark": ";"}],
)
def test_an_unknown_setting_is_an_error(settings):
    with pytest.raises(SpanieError, match=next(iter(settings))):
        read_values("1", **{"type": "date"} | settings)


@given(AMOUNTS, LOCALES)
def test_any_number_in_any_locale(number, locale):
    text = format_decimal(number, locale=locale, numbering_system="default")
    assert read_values(text, "number") in ([float(number)], [])
    assume(not re.search(r"\d{4}['’]", text))  # Babel's own slip: 1000000'000
    mark = "," if get_decimal_symbol(locale, numbering_system="default") == "," else "."
    assert read_values(text, "number", decimal_mark=mark) == [float(number)]


@given(
    AMOUNTS,
    st.sampled_from(["USD", "EUR", "GBP", "CHF", "BRL", "INR", "SEK", "PLN", "CAD", "MXN", "TRY"]),
    st.sampled_from(["standard", "accounting"]),
    LOCALES,
)
def test_any_amount_in_any_locale(amount, code, style, locale):
    text = format_currency(amount, code, locale=locale, format_type=style)
    expected = [f"{amount.normalize():f} {code}"]
    assert read_values(text, "money") in (expected, [])
    assert read_values(text, "money", currency=code) == expected


@given(st.integers(-999, 999), LOCALES)
def test_any_percentage_in_any_locale(tenths, locale):
    text = format_percent(Decimal(tenths) / 1000, locale=locale, decimal_quantization=False)
    assert read_values(text, "percent") == [tenths / 10]


@given(DAYS, st.sampled_from(["short", "medium", "long", "full"]), LOCALES)
def test_any_date_in_any_locale(day, style, locale):
    assert read_values(format_date(day, style, locale), "date") in ([day.isoformat()], [])


@given(DAYS, st.times(), st.sampled_from(["en", "en_IN", "de", "fr", "es", "ru", "el", "ja", "ko"]))
def test_any_moment_in_words(day, time, locale):
    moment = dt.datetime.combine(day, time)
    text = format_datetime(moment, "long", locale=locale)
    assert read_values(text, "datetime") == [moment.isoformat(timespec="minutes")]


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("date", "12/30/19-03/29/20", {"12/30/19": "2019-12-30", "03/29/20": "2020-03-29"}),
        ("date", "Date:04-06-16 10:32", {"04-06-16": "2016-04-06"}),
        ("date", "12/05/1812:12:57", {"12/05/18": "2018-12-05"}),
        ("date", "3 Apr16/20 Apr18/20", {"Apr16/20": "2020-04-16", "Apr18/20": "2020-04-18"}),
        ("date", "the __18th__ day of\nApril, 2001.", {"18th__ day of\nApril, 2001": "2001-04-18"}),
        (
            "datetime",
            "開札 令和2年2月4日（火）11時",
            {"令和2年2月4日（火）": "2020-02-04", "令和2年2月4日（火）11時": "2020-02-04T11:00"},
        ),
        ("year", "令和2年の", {"令和2年": 2020}),
        ("money", "TOTAL RM9.00", {"RM9.00": "9 MYR"}),
        ("money", "TOTAL:116.28", {"116.28": "116.28 USD"}),
        ("money", "2 $4.50 M-F", {"2": "2 USD", "$4.50": "4.5 USD"}),
        ("money", "a fee ($50)", {"$50": "50 USD", "($50)": "-50 USD"}),
        ("number", "2 4.50 $9.00", {"2": 2, "4.50": 4.5, "9.00": 9}),
        ("number", "5 300.00", {"5": 5, "300.00": 300, "5 300.00": 5300}),
        ("percent", "10 at 5 %", {"5 %": 5}),
        ("duration", "for two (2)\nyears after", {"two (2)\nyears": "P2Y"}),
        ("duration", "until the second anniversary of", {"second anniversary": "P2Y"}),
    ],
)
def test_a_whole_text_offers_each_reading_and_its_span_reads_the_same(kind, text, expected):
    schema = Schema((Field("x", type=kind),), "MDY", currency="USD")
    readings = find_readings(text, kind, schema)
    assert {text[start:end]: value for start, end, value in readings} == expected
    for start, end, value in readings:
        typed = type_fields(text, {"x": [(start, end)]}, schema)["x"].typed
        assert [found.value for found in typed] == [value]
