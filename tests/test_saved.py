"""What each release saved must open in every later one, and give the same results.

`saved/format-N.tar.xz` holds a tiny model of a synthetic task with the parts of its time,
and `expected.json`: the spans, scores and records that it gave when it was saved. Format 1 was
saved by commit 8611df5, with a corpus and a project. Format 2 learned from a sheet. Never
remake these files.
"""

import hashlib
import json
import os
import shlex
import tarfile
from importlib.metadata import version
from pathlib import Path

import pytest
import spacy
import srsly
from weasel.util import load_project_config

from spacy_spanie import Extractor, SpanieError
from spacy_spanie.annotations import scored_mentions
from spacy_spanie.pipeline import field_screen, screen, tokenizer
from spacy_spanie.pipeline.factory import DEFAULTS

ARCHIVES = sorted((Path(__file__).parent / "saved").glob("format-*.tar.xz"))


def unpack(archive, folder):
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return next(folder.iterdir())


def assert_holds(expected, found):
    """A later record may have more keys. What the earlier one said must stand."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(value, found[key])
    elif isinstance(expected, list):
        assert len(found) == len(expected), (expected, found)
        for pair in zip(expected, found, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(expected, abs=2e-4) if type(expected) is float else expected)


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name)
def saved(request, tmp_path_factory):
    return unpack(request.param, tmp_path_factory.mktemp("saved"))


@pytest.fixture(scope="module")
def expected(saved):
    return json.loads((saved / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("use_onnx", [True, False])
def test_a_saved_model_gives_its_spans_and_scores(saved, expected, use_onnx):
    for run in expected["runs"].values():
        settings = run["settings"] | {"use_onnx": use_onnx}
        config = {f"components.spanie_ner.{name}": value for name, value in settings.items()}
        nlp = spacy.load(saved / "model", config=config)
        keys = nlp.get_pipe("spanie_ner").labels
        found = (sorted(scored_mentions(nlp(text), keys).items()) for text in expected["texts"])
        assert_holds(run["spans"], [[[*span, score] for span, score in each] for each in found])


def test_a_saved_model_gives_its_records_also_when_saved_again(saved, expected, tmp_path):
    spacy.load(saved / "model").to_disk(tmp_path)
    for extractor in (Extractor(saved / "model"), Extractor(tmp_path)):
        assert_holds(expected["records"], list(map(extractor.extract_text, expected["texts"])))


def test_a_format_1_project_trains_and_its_corpus_opens(spanie, encoder, tmp_path, monkeypatch):
    saved = unpack(ARCHIVES[0], tmp_path)
    config = spacy.util.load_config(saved / "project/config.cfg")
    config["components"]["spanie_ner"]["model"]["encoder"]["name"] = str(encoder)
    config["training"] |= {"max_steps": 2, "eval_frequency": 2}
    config.to_disk(saved / "project/config.cfg", interpolate=False)
    monkeypatch.chdir(saved / "project")
    for command in load_project_config(Path())["commands"]:
        (script,) = command["script"]
        assert spanie(*(word for word in shlex.split(script)[3:] if word != "--install"))[0] == 0
    assert len(list(Path("packages").glob("ja_project-*.whl"))) == 1
    assert spanie("evaluate", saved / "model", saved / "corpus", "-o", tmp_path / "m.json")[0] == 0
    assert json.loads((tmp_path / "m.json").read_text())["dev"]["overall"]["span_f"]["score"] == 1


def test_the_models_in_a_folder_that_the_caller_names(tmp_path):
    """SPANIE_SAVED names an archive with `model`, `texts.jsonl` and `records.jsonl`."""
    if not (archive := os.environ.get("SPANIE_SAVED")):
        pytest.skip("needs SPANIE_SAVED")
    folder = unpack(archive, tmp_path)
    lines = (folder / "records.jsonl").read_text("utf-8").splitlines()
    records = Extractor(folder / "model").extract(folder / "texts.jsonl")
    named = [record | {"source": Path(record["source"]).name} for record in records]
    expected = list(map(json.loads, lines))
    # Format 1's reader guessed a year for 和8年, a span that had lost its 令. The text states 2026.
    for entry in (record["fields"].get("valid_until") for record in expected):
        if entry and entry["values"] == ["2020-05-02"] and entry["spans"][0]["text"][0] == "和":
            entry["values"] = ["2026-05-02"]
    assert_holds(expected, named)


def test_the_pipes_defaults_are_those_of_format_1():
    """They are merged into every saved config, and into every config that leaves them out."""
    digest = hashlib.sha256(json.dumps(DEFAULTS, sort_keys=True).encode()).hexdigest()
    assert digest[:16] == "d6de989e145ba432"


def test_the_settings_of_new_models_do_not_reach_a_saved_one(saved, expected, monkeypatch):
    for module in (screen, field_screen):
        monkeypatch.setattr(module, "HASH_BITS", 12)
    records = map(Extractor(saved / "model").extract_text, expected["texts"])
    assert_holds(expected["records"], list(records))


def test_a_model_records_its_dictionary_and_tells_of_another(model, monkeypatch):
    used = version("sudachidict-core")
    assert json.loads((model / "tokenizer").read_text()) == {"sudachidict-core": used}
    monkeypatch.setattr(tokenizer, "version", lambda _: "20990101")
    with pytest.warns(UserWarning, match=f"sudachidict-core=={used}"):
        spacy.load(model)


def test_a_later_format_is_refused(nlp):
    with pytest.raises(SpanieError, match="newer"):
        nlp.get_pipe("spanie_ner").from_bytes(srsly.msgpack_dumps({"cfg": b'{"format": 99}'}))
