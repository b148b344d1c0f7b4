import pytest

from spacy_spanie.documents.document import Document
from spacy_spanie.errors import SpanieError
from spacy_spanie.records.build import build_record
from spacy_spanie.records.record import is_doubtful
from spacy_spanie.schema import Field, Schema

TEXT = "2026-03-09|2026-03-09 10:00|2026-04-01|soon|Monday, April 1, 2026|2026-13-45"
PLACES = [(0, 10), (11, 27), (28, 38), (39, 43), (44, 65), (66, 76)]


def cell(scores, document=None, weighed=None, **settings):
    """`scores` are by place. The field `start` is at the second place."""
    fields = (Field("start", type="datetime"), Field("end", type="date", **settings))
    found = {(*PLACES[i], "end"): score for i, score in scores.items()} | {(*PLACES[1], "start"): 1}
    record = build_record("", document or Document(TEXT), found, Schema(fields), weighed)
    return record["fields"]["end"]


@pytest.mark.parametrize(
    ("scores", "settings", "flags"),
    [
        ({2: 0.9}, {}, []),
        ({}, {}, []),
        ({2: 0.5}, {}, ["low_score"]),
        ({}, {"required": True}, ["required"]),
        ({5: 0.9}, {}, ["no_value"]),
        ({3: 0.9}, {}, []),
        ({4: 0.9}, {}, ["doubtful_reading"]),
        ({0: 0.6, 2: 0.9}, {"many": False}, ["close_alternative"]),
        ({0: 0.2, 2: 0.9}, {"many": False}, []),
        ({0: 0.9}, {"not_before": "start"}, []),
        ({2: 0.9}, {"document": Document(TEXT, unread=[2])}, ["unread_page"]),
        (
            {},
            {"weighed": {"end": {"values": [], "alternatives": [], "absent": 0.6}}},
            ["doubtful_blank"],
        ),
        (
            {0: 0.9},
            {"not_before": "start", "document": Document(TEXT.replace("09|", "08|"))},
            ["out_of_order"],
        ),
    ],
)
def test_each_flag_has_its_cause(scores, settings, flags):
    assert cell(scores, **settings)["flags"] == flags


def test_a_taggers_field_of_one_value_keeps_the_surest():
    entry = cell({0: 0.3, 2: 0.9, 3: 0.5}, many=False)
    assert (entry["values"], entry["scores"]) == (["2026-04-01"], [0.9])
    assert [(span["text"], span["value"]) for span in entry["spans"]] == [
        ("2026-04-01", 0),
        ("soon", None),
    ]
    assert [(a["value"], a["score"], a["spans"][0]["start"]) for a in entry["alternatives"]] == [
        ("2026-03-09", 0.3, 0)
    ]


def test_a_warning_that_starts_like_a_key_flags_nothing():
    record = build_record("", Document("a", ["note: odd"]), {}, Schema((Field("note"),)))
    assert not is_doubtful(record, "note")


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ({"type": "choice"}, "needs both"),
        ({"choices": ["a"]}, "needs both"),
        ({"type": "choice", "choices": [1, "1"]}, "twice"),
        ({"type": "choice", "choices": ["a"], "off_topic": "b"}, "one of its"),
        ({"type": "date", "scale": ["a"]}, "needs `type: text`"),
        ({"type": "date", "not_before": "nothing"}, "compares dates"),
    ],
)
def test_a_schema_refuses_settings_that_cannot_work(field, cause):
    with pytest.raises(SpanieError, match=cause):
        Schema.from_dict({"fields": [{"key": "a"} | field]})
