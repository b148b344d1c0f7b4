"""How quickly the review desk answers in Chromium, with many documents and during training.

    python -m benchmarks.desk MODEL [COUNT]

MODEL is one for Japanese tender notices. The documents are synthetic PDFs: copies of a hundred,
so that the store fills quickly. Times are the page's own, from the action until it is drawn.
"""

import os
import shutil
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from spacy_spanie.corpus.samples.files import write_sample
from spacy_spanie.documents.cache import read_all
from spacy_spanie.review.desk.database import STORE, Database
from spacy_spanie.review.desk.files import Files
from spacy_spanie.review.desk.store import Store
from spacy_spanie.server.desk.model import Model, describe, start_project, suggest
from spacy_spanie.server.desk.workspace import CACHE

from .desk_client import Client, command, until

DISTINCT = 100
ROUNDS = 20
APPROVED = 80  # enough for a training that outlasts the rounds
# Runs an action, and gives the milliseconds until a condition holds in a drawn frame.
TIMER = """window.timed = async (act, isDone) => {
    const start = performance.now();
    act();
    do await new Promise(requestAnimationFrame); while (!isDone());
    return performance.now() - start;
}"""
ACTIONS = {
    "queue": """() => timed(
        () => { location.hash = "" }, () => document.querySelector("tbody tr"))""",
    "search": """() => timed(
        () => { const box = document.querySelector("[type=search]");
                box.value = "00"; box.dispatchEvent(new Event("input")) },
        () => document.querySelector("footer").textContent.match(/of (.*?)←/)[1] !== total)""",
    "document": """id => timed(() => { location.hash = `document=${id}` }, () => {
        const image = document.querySelector(".page img");
        return image?.complete && image.naturalWidth && document.querySelector(".selectable") })""",
    "edit": """() => timed(
        () => document.activeElement.dispatchEvent(
            new KeyboardEvent("keydown", {key: "Enter", bubbles: true})),
        () => document.querySelector(".saving").textContent === "Saved")""",
}


def fill(project: Path, folder: Path, model: str, count: int) -> None:
    """Write the store as the desk would, but read and extract each distinct file once."""
    paths = [folder / f"{number:05}.pdf" for number in range(count)]
    for number, path in enumerate(paths):
        if number < DISTINCT:
            write_sample("bidding", range(100_000 + number, 100_001 + number), path)
        else:
            shutil.copy(paths[number % DISTINCT], path)
    schema, lang = describe(named := Model.named(model))
    start_project(project, schema, lang)
    documents: list = list(read_all(paths[:DISTINCT], lang, project / CACHE))
    record = cache(lambda index: suggest(named, schema, documents[index]))
    with closing(Database(project / STORE)) as db:
        files = Files(store := Store(db, schema), project, folder)
        files.scan()
        for id_, file in files.unread(count).items():
            index = int(file.path.stem) % DISTINCT
            files.put(id_, file, documents[index])
            store.suggest(store.case(id_), named.stamp(schema), record(index))


def measure(page: Page, desk: Client, title: str, ids: range) -> None:
    """Each document is opened from the queue, so its pages have not been drawn ahead."""
    times: dict[str, list[float]] = {name: [] for name in ACTIONS}
    for id_ in ids:
        for name in ("document", "edit", "queue", "search"):
            if name == "edit":
                page.locator("[data-field=bid_subject] textarea").first.fill("庁舎の清掃")
            page.wait_for_timeout(300)  # a person looks
            times[name].append(page.evaluate(ACTIONS[name], id_))
    state = desk.get("state")
    is_busy = bool(state["training"] or state["refreshing"])
    print(f"{title}; {'background work went on throughout' if is_busy else 'idle at the end'}:")
    for name, each in times.items():
        print(
            f"  {name:9} median {np.median(each):4.0f} ms, slowest {max(each):4.0f} ms", flush=True
        )


def main(model: str, count: str = "5000") -> None:
    model = str(Path(model).resolve()) if Path(model).is_dir() else model
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        project, folder = Path(temporary, "project"), Path(temporary, "documents")
        fill(project, folder, model, int(count))
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        with (
            command(project, folder, "--model", model) as (_, desk),
            playwright.chromium.launch(executable_path=path, args=["--disable-quic"]) as browser,
        ):
            page = browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-US")
            page.add_init_script(f'{TIMER}; window.total = "{int(count):,}"')
            page.goto(desk.url)
            page.wait_for_selector("tbody tr")
            measure(page, desk, "At rest", range(201, 201 + ROUNDS))
            for id_ in range(1, APPROVED + 1):
                desk.send(desk.get(f"documents/{id_}"), True).raise_for_status()
            desk.post("training")
            until(lambda: (desk.get("state")["training"] or {}).get("stage") != "preparing")
            measure(page, desk, "During training", range(321, 321 + ROUNDS))
            desk.http.delete("/api/training")
            schema = desk.get("state")["schema"]  # another setting makes the model read them all
            desk.set_fields(schema["fields"], date_order="MDY")
            page.reload()
            until(lambda: desk.get("state")["refreshing"])
            measure(page, desk, "While the model reads", range(441, 441 + ROUNDS))


if __name__ == "__main__":
    main(*sys.argv[1:])
