"""Finding a sheet's text values in documents. All inputs are synthetic."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_spanie.values.matching import TextFinder


def found(value, text):
    return [text[start:end] for start, end in TextFinder(text).find(value)]


@pytest.mark.parametrize(
    ("value", "text", "spellings"),
    [
        ("Kite Inc.", "by KITE, Inc. (“Kite”) and Kite Inc, too", ["KITE, Inc.", "Kite Inc"]),
        ("Kite Inc", "for Kite, Inc. today", ["Kite, Inc."]),
        ("Orbit Corp.", "Orbit Corp. or Orbit\nCorporation.", ["Orbit Corp.", "Orbit\nCorporation"]),
        ("Ash and Elm LP", "with Ash & Elm, L.P., a firm", ["Ash & Elm, L.P."]),
        ("Ash LLC", "signed by Ash LLC.", ["Ash LLC"]),
        ("Ash Co. Ltd.", "ASH COMPANY LIMITED", ["ASH COMPANY LIMITED"]),
        ("Societe Nord", "la Socie\u0301té Nord", ["Socie\u0301té Nord"]),
        ("Fund (West)", "the Fund (West), and", ["Fund (West)"]),
        ("Fund West", "the Fund (West), and", ["Fund (West)"]),
        ("Virginia", "West Virginia; Virginian", ["Virginia"]),
        ("A", "a grade of A, or A-", ["A", "A"]),
        ("C++", "C, C++ and C#", ["C++"]),
        ("14086", "14086-1 and #14086", ["14086"]),
        ("0312345678", "call 03-1234-5678", ["03-1234-5678"]),
        ("○", "可 ○", ["○"]),
        ("株式会社山田", "𠮷😀受注者（株）山田と㈱山田", ["（株）山田", "㈱山田"]),
        ("山田(有)", "は山田有限会社とする", ["山田有限会社"]),
        ("ガス供給", "都市ｶﾞｽ 供\n給一式", ["ｶﾞｽ 供\n給"]),
        ("ソラ", "ソラグループとソラの", ["ソラ"]),
        # Weaker matches, where there is no full one.
        ("Kite Inc.", "between Kite and me", ["Kite"]),
        ("株式会社山田製作所", "山田製作所 御中", ["山田製作所"]),
        ("Northwnid Traders", "to Northwind Traders.", ["Northwind Traders"]),
        ("Harbor Holdngs Corp.", "Harbor Holdings Corporation.", ["Harbor Holdings Corporation"]),
        ("12 Mill Lane, Ashby, Leeds", "X\n12 Mi11 Lane,\nAshby. Leeds\nTel", ["12 Mi11 Lane,\nAshby. Leeds"]),
        ("INV-20417", "no. INV-2O417", ["INV-2O417"]),
        ("東京都千代田区霞が関1-2-2", "住所東京都千代田区霞ヶ関１－２－２電話", ["東京都千代田区霞ヶ関１－２－２"]),
        ("Friends of the River Valley", "Name Friends of the Riv 4410", ["Friends of the Riv"]),
        ("Friends of the River Valley", "Friends of the Order 7\nRiver Valley", ["Friends of the"]),
    ],
)  # fmt: skip
def test_a_value_is_found_at_its_own_spelling(value, text, spellings):
    assert found(value, text) == spellings


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("14086", "140867 214086 14086.50 1,14086 A14086"),
        ("15", "1.5 1 5 1/5"),
        ("12-3", "1-23"),
        ("INV-2020-0417", "INV-2020-0418 INW-2020-0417"),
        ("12 Mill Lane, Ashby, Leeds", "14 Mill Lane, Ashby, Leeds; 112 Mill Lane, Ashby, Leeds"),
        ("Cleaning of building 12", "Cleaning of building 13\nCleaning of building\n"),
        ("Monday, June 15, 2020", "Monday, July 15, 2020"),
        ("within two years of the signing date", "within ten years of the signing date"),
        ("Preferred Stock Series A", "Preferred Stock Series B"),
        ("Harbor Growth Fund II", "Harbor Growth Fund III"),
        ("第三庁舎の清掃業務委託", "第二庁舎の清掃業務委託"),
        ("Kansas", "Arkansas"),
        ("カ", "ガ"),
        ("Kite Inc.", "Kite GmbH"),
        ("Northwind Trading House Inc.", "Northwind Trading House GmbH"),
        ("Target Corp.", "the target price"),
    ],
)
def test_another_number_date_or_name_is_no_match(value, text):
    assert found(value, text) == []


PIECES = [
    "ab",
    "Inc",
    ".",
    " ",
    "\n",
    "12",
    ",",
    "ß",
    "㈱",
    "ｶﾞ",
    "é",
    "&",
    "(",
    ")",
    "𠮷",
    "harbor",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(TEXTS.filter(str.strip), TEXTS, TEXTS)
def test_places_lie_in_the_text_and_include_the_value_itself(value, before, after):
    text = f"{before}\n;\n{value}\n;\n{after}"
    assert TextFinder(text).find(value)
    for start, end in TextFinder(before + after).find(value):
        assert 0 <= start < end <= len(before + after)
