import datetime as dt
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_spanie.corpus.samples.markup import Dice, parse
from spacy_spanie.corpus.samples.style import Style
from spacy_spanie.documents.document import Document
from spacy_spanie.records.build import build_record
from spacy_spanie.schema import FIELD_TYPES, Field, Schema
from spacy_spanie.values.fields import find_readings


def record_of(kind, marked, order=None):
    """`marked` has its spans in 【】. Without any, all of it is one span."""
    marked = marked if "【" in marked else f"【{marked}】"
    labelled = parse("", marked.replace("【", "⟦x|").replace("】", "⟧"))
    schema = Schema((Field("x", type=kind),), order)
    return build_record("", Document(labelled.text), dict.fromkeys(labelled.mentions, 0.9), schema)


def values(kind, marked, order=None):
    return record_of(kind, marked, order)["fields"]["x"]["values"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("令和2年2月4日（火）11時00分", "2020-02-04T11:00"),
        ("令和元年１２月２６日（木）１１時００分", "2019-12-26T11:00"),
        ("令和元年 12 月 24 日（火）16 時", "2019-12-24T16:00"),
        ("平 成 32年 3月31日", "2020-03-31"),
        ("令 和 2年 4月 1日", "2020-04-01"),
        ("令和３ 年３月３１日", "2021-03-31"),
        ("平 成 3 1 年 2 月 2 8 日", "2019-02-28"),
        ("令和　８年　１１月５日（木）１ ２時００分", "2026-11-05T12:00"),
        ("２０２０年４月１日", "2020-04-01"),
        ("令和2(2020)年4月1日", "2020-04-01"),
        ("2020年（令和2年）4月1日", "2020-04-01"),
        ("令和二年十二月二十一日", "2020-12-21"),
        ("昭和64年1月7日", "1989-01-07"),
        ("㋿2年4月1日", "2020-04-01"),
        ("R2.4.1", "2020-04-01"),
        ("令和2年2月末日", "2020-02-29"),
        ("令和２年１月３１日（金）午後４時", "2020-01-31T16:00"),
        ("令和２年１月３１日(金曜日)午前９時半", "2020-01-31T09:30"),
        ("令和２年１月３１日（ 金 ）正午", "2020-01-31T12:00"),
        ("令和2年1月31日午前12時00分（正午）", "2020-01-31T12:00"),
        ("令和2年1月31日 午後0時30分", "2020-01-31T12:30"),
        ("平成３１年２月１９日（火）の１６時００分", "2019-02-19T16:00"),
        ("令和２年４月１日 ００：００", "2020-04-01T00:00"),
        ("平成３１年３月３１日 ２４：００", "2019-04-01T00:00"),
        ("令和２年５月２２日（金）１４時００分～", "2020-05-22T14:00"),
        ("令和2年3月\n9日（月）10時", "2020-03-09T10:00"),
        ("2020/4/1 9時", "2020-04-01T09:00"),
        ("2020-02-04T11:00", "2020-02-04T11:00"),
        ("【令和2年2月14日】（金）までの10:00～【17:30】", "2020-02-14T17:30"),
        ("【令和２年】 【１月２３日】（木 ）", "2020-01-23"),
        ("令和8年6月22日から【同年7月21日】まで", "2026-07-21"),
        ("令和8年6月22日から【同月30日午後5時】まで", "2026-06-30T17:00"),
        ("令和8年10月1日から【翌年3月31日】まで", "2027-03-31"),
        ("令和元年12月20日～【1月10日】", "2020-01-10"),
        ("令和2年4月1日から【3月31日】まで", "2021-03-31"),
        ("令和８年１０月１日から【１１年９月３０日】まで", "2029-09-30"),
        ("2026年10月1日~【27年9月30日】", "2027-09-30"),
        ("令和8年【4月1日】", "2026-04-01"),
        ("【April 16】, 2020", "2020-04-16"),
        ("【December 20】 to January 5, 2021", "2020-12-20"),
        ("【令和８年７月２１日】 午後１時から【５時】まで", "2026-07-21T17:00"),
        ("March 1, 2018", "2018-03-01"),
        ("the 22nd day of June, 1999", "1999-06-22"),
        ("Tuesday, 4 Feb 2020 at 5 p.m.", "2020-02-04T17:00"),
        ("Sept. 30, 2019 12:15 AM", "2019-09-30T00:15"),
        ("9/24/2018", "2018-09-24"),
        ("24.09.2018", "2018-09-24"),
    ],
)
def test_date_spellings(text, expected):
    record = record_of("datetime", text)
    assert record["fields"]["x"]["values"] == [expected] and record["warnings"] == []
    assert all(span["value"] == 0 for span in record["fields"]["x"]["spans"])


@given(st.integers(0, 10**6), st.dates(dt.date(1990, 1, 1), dt.date(2060, 1, 1)))
def test_any_issuers_spelling_of_any_date(seed, day):
    style = Style(Dice(seed))
    assert values("date", style.finish(style.moment(day, (9, 12, 17)))) == [day.isoformat()]


def test_a_missing_year_comes_from_the_other_dates():
    text = "【令和元年12月20日】" + "。" * 500 + "【1月10日（金）17時】"
    assert values("datetime", text) == ["2019-12-20", "2020-01-10T17:00"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("契約締結日", "gives no datetime"),
        ("17:00", "gives no datetime"),
        ("March 2020", "gives no datetime"),
        ("6月5日", "states no year"),
        ("同年6月5日", "refers to a date"),
        ("令和2年2月30日", "not in the calendar"),
        ("03/04/2020", "date_order"),
        ("8年4月1日", "states no era"),
        ("平成31年4月1日から【2年3月31日】", "states no era"),
        ("March 1, 2018 or 【April 16】, 2O20", "year that is not understood"),
        ("令和8年1月1日 来年【2月3日】", "year that is not understood"),
        ("1【6 April 2020】", "only a part"),
        ("March 9, 2026 25:70", "no time of day"),
    ],
)
def test_nothing_is_invented(text, cause):
    record = record_of("datetime", text)
    assert (
        record["fields"]["x"]["values"] == [] and record["fields"]["x"]["spans"][0]["value"] is None
    )
    assert len(record["warnings"]) == 1 and cause in record["warnings"][0]


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("money", "【$2.5】 million", "only a part"),
        ("money", "【$2.5】M", "only a part"),
        ("money", "▲【5,000円】", "only a part"),
        ("money", "$1.250", "decimal_mark"),
        ("money", "100 kr", "`currency`"),
        ("money", "Five Hundred Dollars ($600.00)", "two different numbers"),
        ("number", "3,【450】", "only a part"),
        ("duration", "【1年】6か月", "only a part"),
        ("duration", "10 business days", "working days"),
        ("phone", "+1 555 0142", "no possible number"),
    ],
)
def test_an_unexplained_part_gives_a_flag_and_no_value(kind, text, cause):
    record = record_of(kind, text)
    assert record["fields"]["x"]["values"] == [] and record["fields"]["x"]["flags"]
    assert len(record["warnings"]) == 1 and cause in record["warnings"][0]


def test_the_schema_sets_the_order_of_day_and_month():
    assert [values("date", "03/04/2020", order) for order in ("DMY", "MDY")] == [
        ["2020-04-03"],
        ["2020-03-04"],
    ]


@pytest.mark.parametrize(
    "text", ["令和2年2月4日（水）", "【令和2年2月4日】（水）", "Monday, February 4, 2020"]
)
def test_a_wrong_weekday_is_a_warning(text):
    record = record_of("date", text)
    assert (
        record["fields"]["x"]["values"] == ["2020-02-04"]
        and "is a Tuesday" in record["warnings"][0]
    )


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("year", "令 和 2年", [2020]),
        ("year", "平成３１年度", [2019]),
        ("year", "FY2020", [2020]),
        ("phone", "（電 話） ０３－１２３４－５６７８", ["0312345678"]),
        ("phone", "TEL：03-1234-5678（代）、FAX：03‐1234‐5679", ["0312345678", "0312345679"]),
        ("phone", "03-1234-5678 090-1234-5678", ["0312345678", "09012345678"]),
        ("phone", "06（1234）5678 内線 2190", ["0612345678"]),
        ("phone", "03-1234-5678（2190）", ["0312345678"]),
        ("phone", "03-1234-5678/5679", ["0312345678", "0312345679"]),
        ("phone", "03-1234-\n5678", ["0312345678"]),
        ("phone", "+81 3 1234 5678", ["+81312345678"]),
        ("phone", "(212) 555-0142 ext. 12", ["2125550142"]),
        ("number", "４，０６４，０００kWh", [4064000]),
        ("number", "1億2千万", [120000000]),
        ("number", "▲12.5", [-12.5]),
        ("number", "thirty-six", [36]),
        ("number", "千葉の一式", []),
        ("number", "1.234.567,89", [1234567.89]),
        ("money", "金211,199,999円", ["211199999 JPY"]),
        ("money", "￥1,500万", ["15000000 JPY"]),
        ("money", "12,430千円", ["12430000 JPY"]),
        ("money", "$1.5 million", ["1500000 USD"]),
        ("money", "EUR 1,000.50", ["1000.5 EUR"]),
        ("money", "Ten Thousand Dollars ($10,000.00)", ["10000 USD"]),
        ("money", "1,000", []),
        ("duration", "６か月以内", ["P6M"]),
        ("duration", "1年6ヶ月", ["P1Y6M"]),
        ("duration", "1年半", ["P1Y6M"]),
        ("duration", "90日間", ["P90D"]),
        ("duration", "two (2) years", ["P2Y"]),
        ("duration", "48 hours", ["PT48H"]),
        ("duration", "令和2年4月1日", []),
        ("text", "【庁舎の】\n【清掃業務】", ["庁舎の清掃業務"]),
        ("text", "Supply\nAgreement", ["Supply Agreement"]),
        ("text", "【東京都】と【大阪府】と【東京都】", ["東京都", "大阪府"]),
    ],
)
def test_other_types(kind, text, expected):
    assert values(kind, text) == expected


PARTS = [
    *"0123456789年月日時分元同翌末令和十千万円半割/.-:,()'%+ \n$€〇٣²½ſİ",
    *("午後", "May", "one ", "9999", "2020-02-04 ", "pm", " years", "and ", "half ", "point "),
    *("million", "M", "000", "から", "EUR", "+81 3", "first ", "a "),
]
DECIMAL = r"\d+(\.\d*[1-9])?"
FORMATS = {
    "text": r"\S(.*\S)?",
    "year": r"\d{4}",
    "date": r"\d{4}-\d\d-\d\d",
    "datetime": r"\d{4}-\d\d-\d\d(T\d\d:\d\d)?",
    "phone": r"\+?\d{5,16}",
    "money": rf"-?{DECIMAL} [A-Z]{{3}}",
    "number": r"-?\d[\d.e+-]*",
    "percent": r"-?\d[\d.e+-]*",
    "duration": rf"P({DECIMAL}[YMWD])*(T({DECIMAL}[HMS])+)?",
}


@pytest.mark.parametrize("kind", [kind for kind in FIELD_TYPES if kind != "choice"])
@given(
    st.lists(st.sampled_from(PARTS)).map("".join)
    | st.text(st.characters(exclude_characters="【】⟦⟧"))
)
def test_any_text_gives_well_formed_values_or_a_warning(kind, text):
    record = record_of(kind, text + "x")
    found = record["fields"]["x"]["values"]
    has_figure = any(map(str.isdigit, text))
    assert found or (record["warnings"] and (record["fields"]["x"]["flags"] or not has_figure))
    readings = find_readings(text, kind, Schema((Field("x", type=kind),), currency="USD"))
    assert all(0 <= start < end <= len(text) for start, end, _ in readings)
    for value in (*found, *(reading.value for reading in readings)):
        assert re.fullmatch(FORMATS[kind], str(value), re.DOTALL)
