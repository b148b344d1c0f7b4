"""What `init` guesses from a sheet and its documents. All inputs are synthetic."""

import pytest

from spacy_spanie.annotations import Answer
from spacy_spanie.corpus.convert import blank, tokenizing
from spacy_spanie.corpus.language import guess_language
from spacy_spanie.corpus.sheets.reader import SheetReader

from .test_sheets import write_sheet


def guess(folder, cells, spellings=None, header="v", lang="en"):
    texts = [f"There is no other.\nValue: {spelling}\nThe end." for spelling in spellings or cells]
    rows = [["file", header], *([f"{i}.txt", cell] for i, cell in enumerate(cells))]
    path = write_sheet(folder, rows, {f"{i}.txt": text for i, text in enumerate(texts)})
    reader = SheetReader(lang)
    records, schema = reader.read(path, folder / "docs", None)
    return schema, [record.answers[schema.keys[0]] for record in records], reader.notes


@pytest.mark.parametrize(
    ("cells", "spellings", "kind", "value", "settings"),
    [
        (["02/03/2020", "03/14/2020"], None, "date", "2020-02-03", {"date_order": "MDY"}),
        (["02.03.20", "14.03.20"], None, "date", "2020-03-02", {"date_order": "DMY"}),
        (["2020-02-03", "2020-04-05"], ["03/02/2020", "05/04/2020"], "date", "2020-02-03", {"date_order": "DMY"}),
        (["03/02/2020", "14/03/2020"], ["02/03/2020", "03/14/2020"], "date", "2020-02-03", {"date_order": "MDY"}),
        (["03/02/2020", "04/03/2020"], ["3 February 2020", "4 March 2020"], "date", "2020-02-03", {"date_order": "DMY"}),
        (["03/02/2020", "04/03/2020"], ["03/02/2020, due 28/02/2020", "04/03/2020"], "date", "2020-02-03", {"date_order": "DMY"}),
        (["19 APR 2018", "2018-03-18", "24-01-18"], None, "date", "2018-04-19", {"date_order": "DMY"}),
        (["43922", "43923"], ["April 1, 2020", "April 2, 2020"], "date", "2020-04-01", {}),
        (["2020-04-01 17:00", "2020-04-02"], ["April 1, 2020 at 5 pm", "April 2, 2020"], "datetime", "2020-04-01T17:00", {}),
        (["1.250 €", "2.250 €"], None, "money", "1250 EUR", {"decimal_mark": ","}),
        (["$1,250", "$2,250"], None, "money", "1250 USD", {"decimal_mark": "."}),
        (["$12.50", "$7.25"], ["12.50", "$7.25"], "money", "12.5 USD", {"decimal_mark": ".", "currency": "USD"}),
        (["$12.50", "$7.25"], ["12.50", "7.25"], "money", "12.5 USD", {"decimal_mark": ".", "currency": "USD"}),
        (["1.25050E+03", "7.25"], ["1,250.50", "7.25"], "number", 1250.5, {"decimal_mark": "."}),
        (["1250.5", "3000"], ["1.250,50", "3.000"], "number", 1250.5, {"decimal_mark": ","}),
        (["1250,5", "3000"], ["1,250.50", "3,000"], "number", 1250.5, {"decimal_mark": "."}),
        (["9.90", "RM29.30", "4.10"], None, "number", 9.9, {"decimal_mark": "."}),
        (["1234500", "2234500"], ["1,234,500円", "2,234,500円"], "number", 1234500, {"decimal_mark": "."}),
        (["3", "12"], None, "number", 3, {}),
        (["3%", "12%"], None, "percent", 3, {}),
        (["12 months", "2 years"], ["one (1) year", "two years"], "duration", "P12M", {}),
        (["2020", "2021"], ["令和2年度", "令和3年度"], "year", 2020, {}),
        (["312345678", "312345679"], ["03-1234-5678", "03-1234-5679"], "phone", "0312345678", {}),
        (["0312345678"] * 9 + ["312345679"], ["03-1234-5678"] * 9 + ["03-1234-5679"], "phone", "0312345678", {}),
        (["00417", "10418"], None, "text", "00417", {}),
        (["950658", "14086"], None, "text", "950658", {}),
        (["950658-1", "14086-2"], None, "text", "950658-1", {}),
        (["Ohio", "Ohio", "Utah", "Utah"], None, "text", "Ohio", {}),
    ],
)  # fmt: skip
def test_types_and_settings(tmp_path, cells, spellings, kind, value, settings):
    schema, answers, notes = guess(tmp_path, cells, spellings)
    assert (schema.fields[0].type, answers[0][0].value) == (kind, value)
    assert {key: v for key, v in schema.to_dict().items() if v and key != "fields"} == settings
    assert all(answer.places for (answer,) in answers) and not notes


@pytest.mark.parametrize(
    ("cells", "setting"),
    [(["02/03/2020", "04/05/2020"], "date_order"), (["1.250", "2.375"], "decimal_mark")],
)
def test_what_nothing_settles_is_said_and_left_unset(tmp_path, cells, setting):
    schema, answers, (note,) = guess(tmp_path, cells)
    assert answers[0] == [Answer(cells[0], [])]
    assert schema.fields[0].type != "text" and getattr(schema, setting) is None
    assert cells[0] in note and setting in note


def test_one_slip_leaves_a_columns_type_and_stays_as_its_text(tmp_path):
    schema, answers, _ = guess(tmp_path, ["02/235/20", "02/23/20", "02/24/20"], ["02/23/20"] * 3)
    assert schema.fields[0].type == "date" and answers[0] == [Answer("02/235/20", [])]


def test_a_header_tells_a_short_identifier_from_a_count(tmp_path):
    assert guess(tmp_path, ["417", "12"], header="Order No.")[0].fields[0].type == "text"


@pytest.mark.parametrize(
    ("cells", "choices"),
    [
        (["No", "no", "No", "Yes"], ("No", "Yes")),
        (["one-way", "One way", "one-way", "mutual"], ("mutual", "one-way")),
        (["なし", "なし", "あり", "あり"], ("あり", "なし")),
        (["0", "0", "1", "1"], ("0", "1")),
    ],
)
def test_few_values_that_are_not_in_the_text_are_choices(tmp_path, cells, choices):
    schema, answers, _ = guess(tmp_path, cells, ["1 or 0"] * 4)
    assert (schema.fields[0].choices, schema.fields[0].required) == (choices, True)
    assert answers[0] == answers[1] == [Answer(cells[0], [])]


@pytest.mark.parametrize(
    ("cells", "spellings", "values", "many", "required"),
    [
        (["Ash\nElm", "Oak"], ["Ash and Elm", "Oak"], ["Ash", "Elm"], True, True),
        (["Ash; Elm", "n/a"], ["Ash, Elm", "none"], ["Ash", "Elm"], True, False),
        (["1 Mill Lane\nLeeds", "York"], None, ["1 Mill Lane Leeds"], False, True),
        (["Pay; or else", ""], None, ["Pay; or else"], False, False),
    ],
)
def test_many_and_required(tmp_path, cells, spellings, values, many, required):
    schema, answers, _ = guess(tmp_path, cells, spellings)
    assert (schema.fields[0].many, schema.fields[0].required) == (many, required)
    assert [answer.value for answer in answers[0] if answer.places] == values
    assert bool(answers[1]) == required


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "This agreement is made between the parties as of the date below."),
        ("en", "KEDAI ABC SDN BHD\nTOTAL 9.00\nCASH 10.00"),
        ("de", "Der Vertrag wird zwischen den Parteien geschlossen und gilt für ein Jahr."),
        ("fr", "Le contrat est conclu entre les parties pour une durée de deux ans."),
        ("es", "El contrato se celebra entre las partes por un plazo de dos años y sin más."),
        ("ru", "Договор заключён между сторонами на один год, и он не может быть продлён."),
        ("ja", "次のとおり一般競争入札に付します。"),
        ("ja", "請求書 合計金額 1,000円"),
        ("zh", "本合同由双方签订，有效期为两年。"),
        ("xx", "이 계약은 당사자 사이에 체결된다."),
    ],
)
def test_the_language(lang, text):
    assert guess_language([text]) == lang


@pytest.mark.parametrize("lang", ["en", "de", "ja", "zh"])
def test_conversion_tokenizes_as_a_pipeline_does(lang):
    text = "Kite, Inc. isn't z.B. 東京都の$1,250.00\n\n end"
    ours, theirs = (nlp(lang).make_doc(text) for nlp in (tokenizing, blank))
    assert [t.text_with_ws for t in ours] == [t.text_with_ws for t in theirs]
