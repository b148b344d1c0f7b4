"""Teaching a model at the review desk."""

import shlex
import shutil

import psutil
import pytest
import spacy
from playwright.sync_api import expect
from spacy.vocab import Vocab
from weasel.util import load_project_config

from benchmarks.desk_client import command, until
from spacy_spanie.annotations import answers_of, unsure_mentions
from spacy_spanie.corpus.labelled import SOURCE, read_docs

from . import toy
from .desk import orders_desk, running


def gold(seed, key):
    record = toy.notice(seed)
    return [record.text[start:end] for start, end, other in record.mentions if other == key]


@pytest.fixture
def notices(tmp_path):
    (folder := tmp_path / "notices").mkdir()
    for seed in range(12):
        (folder / f"{seed:02}.txt").write_text(toy.notice(seed).text, "utf-8")
    return folder


def verdict(page):
    (notice := page.locator("body > .notices .alert")).wait_for(timeout=300_000)
    return notice


def script(project, name):
    commands = load_project_config(project)["commands"]
    return [shlex.split(line)[3:] for c in commands if c["name"] == name for line in c["script"]]


def test_a_model_is_taught_while_work_goes_on_and_a_worse_one_is_refused(
    encoder, notices, tmp_path, page
):
    with running(tmp_path / "project", notices) as desk:
        desk.set_fields([{"key": "title", "many": False}, {"key": "address", "many": False}], "ja")
        config = spacy.util.load_config(desk.project / "config.cfg")
        config["components"]["spanie_ner"]["model"]["encoder"]["name"] = str(encoder)
        config["training"]["max_steps"] = 100
        config.to_disk(desk.project / "config.cfg", interpolate=False)
        desk.wait_for(review=12)
        page.goto(f"{desk.url}/#document={desk.view('10.txt')['id']}")
        page.get_by_role("button", name="Train").click()
        expect(page.locator(".toasts")).to_have_text("Approve 5 more documents first.")
        for seed in range(10):
            desk.edit(
                f"{seed:02}.txt", True, **{key: gold(seed, key) for key in ("title", "address")}
            )
        expect(page.locator("header")).to_contain_text("10 of 12 approved")

        page.get_by_role("button", name="Train").click()
        expect(page.locator("#training progress")).to_be_visible()
        page.locator("textarea").first.fill("手入力")
        page.keyboard.press("Enter")
        expect(page.locator(".saving")).to_have_text("Saved")
        until(lambda: (desk.get("state")["training"] or {"step": None}).get("step", 0) != 0, 300)
        assert desk.get("state")["training"]["steps"] == 100 + 35  # with the last round
        expect(verdict(page)).to_contain_text("has taken over. Value F1 on 2 held-back documents")
        page.get_by_role("button", name="Show them").click()
        expect(page.locator("textarea").last).to_have_value(gold(10, "address")[0])
        expect(page.locator("textarea").first).to_have_value("手入力")
        desk.wait_for(approved=10, review=2)
        assert desk.values("11.txt")["title"] == gold(11, "title")
        taught = read_docs(desk.project / "desk/training/corpus/train.spacy", Vocab())
        assert {f"{n:02}.txt" for n in range(10)} - {doc.user_data[SOURCE] for doc in taught} == {
            "02.txt",
            "07.txt",
        }

        for seed in {*range(10)} - {2, 7}:  # told that they state nothing, it gets worse
            desk.edit(f"{seed:02}.txt", True, title=[], address=[])
        page.get_by_role("button", name="Train").click()
        expect(verdict(page)).to_contain_text("was worse, so the current one stays")
        assert desk.workspace.model().name.endswith("1") and not desk.get("state")["refreshing"]
        assert desk.values("11.txt")["title"] == gold(11, "title")


def test_a_given_model_starts_the_workflow_and_replaces_no_taught_one(model, notices, tmp_path):
    with running(tmp_path / "project", notices, model) as desk:
        (fit,) = script(desk.project, "fit")
        assert (desk.project / fit[fit.index("--start-from") + 1]).resolve() == model.resolve()
        shutil.copytree(model, taught := desk.project / "desk" / "models" / "1")
        desk.workspace.db.set(model="desk/models/1")
    with running(tmp_path / "project", notices, model) as desk:
        assert desk.workspace.model().name == str(taught)


def test_training_ends_when_it_is_stopped_or_the_desk_is_killed(tmp_path):
    with orders_desk(tmp_path, 5) as desk:
        for number in range(5):
            desk.edit(f"{number}.txt", True)
        folders = desk.project, desk.documents
    with command(*folders) as (process, desk):
        desk.post("training")
        desk.http.delete("/api/training")
        assert desk.get("state")["outcome"]["result"] == "stopped"
        desk.post("training")
        children = psutil.Process(process.pid).children()
        assert any("trainer" in " ".join(child.cmdline()) for child in children)
        process.kill()

    def has_ended(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(lambda: all(map(has_ended, children)), 20)


def test_the_workflow_joins_approved_documents_to_the_projects_own(
    spanie, notices, tmp_path, monkeypatch
):
    rows = "".join(f"{seed:02}.txt,{gold(seed, 'address')[0]}\n" for seed in range(3))
    (sheet := tmp_path / "values.csv").write_text(f"file,address\n{rows}", "utf-8")
    project = tmp_path / "project"
    assert spanie("init", project, "--data", sheet, "--documents", notices, "--lang", "ja")[0] == 0
    with running(project, notices) as desk:
        desk.wait_for(review=12)
        desk.edit("00.txt", True, address=["詳細は説明書による"])
    with running(project, notices) as desk:  # opening it again adds no second step
        desk.set_fields([*desk.get("state")["schema"]["fields"], {"key": "title"}])
        desk.edit("05.txt", True, address=gold(5, "address"), title=gold(5, "title"))
    monkeypatch.chdir(project)
    assert [spanie(*words)[0] for words in script(project, "convert")] == [0, 0]
    docs = list(read_docs(project / "corpus" / "train.spacy", Vocab()))
    assert [doc.user_data[SOURCE] for doc in docs if not unsure_mentions(doc, ["title"])] == [
        "05.txt"
    ]
    found = {doc.user_data[SOURCE]: [a.value for a in answers_of(doc)["address"]] for doc in docs}
    assert found == {"00.txt": ["詳細は説明書による"]} | {
        f"{n:02}.txt": gold(n, "address") for n in (1, 2, 5)
    }
