"""A simulated reviewer of TV advertising orders, who starts from nothing and trains as they go.

    python -m benchmarks.reviewer [--data assets] [--by-doubt] [--cache FOLDER]

They work through the desk's own API. They accept a cell that agrees with `train.csv`, type the
sheet's text into any other, and press Train after every ten documents. Text is compared on its
letters and digits. A sheet's cell that the desk cannot read counts as a correction.
"""

import argparse
import csv
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

from spacy_spanie.evaluation.values import key_for
from spacy_spanie.server.desk.workspace import CACHE

from .desk_client import Client, Json, command
from .sheet_corpora import prepare

TYPES = {
    "contract_num": "text",
    "advertiser": "text",
    "gross_amount": "money",
    "flight_from": "date",
    "flight_to": "date",
}
REVIEWED, ROUND, COUNTED_FROM = 60, 10, 20


def review(desk: Client, name: str, row: dict[str, str]) -> Counter:
    """Correct and approve one document. Counts its cells."""
    view, counts, corrections = desk.view(name), Counter[str](), {}
    for key, cell in view["cells"].items():
        texts, same = row[key].splitlines(), key_for(TYPES[key], is_sheet=True)
        path = f"documents/{view['id']}/reading"
        readings = [desk.post(path, key=key, text=text)["items"][:1] for text in texts]
        wanted: list[Json] = [item for reading in readings for item in reading]
        shown, right = ({same(i["value"]) for i in items} for items in (cell["items"], wanted))
        counts.update(cells=1, flagged=bool(cell["flags"]))
        if shown != right or not all(readings):
            corrections[key] = wanted
            is_offered = bool(right) and right <= {same(i["value"]) for i in cell["alternatives"]}
            counts.update(corrected=1, caught=bool(cell["flags"]), offered=is_offered)
    desk.send(view, True, **corrections).raise_for_status()
    return counts


def simulate(desk: Client, rows: dict[str, dict[str, str]], by_doubt: bool) -> None:
    fields = [{"key": key, "type": kind, "many": False} for key, kind in TYPES.items()]
    desk.set_fields(fields, "en", date_order="MDY", currency="USD")
    desk.wait_for(3600, review=len(rows))
    names, total = iter(rows), Counter[str]()
    for done in range(ROUND, REVIEWED + 1, ROUND):
        counts = Counter[str]()
        for _ in range(ROUND):
            name = next(iter(desk.rows(status="review")) if by_doubt else names)
            counts += review(desk, name, rows[name])
        print(f"Up to {done}: {counts['corrected']} of {counts['cells']} cells corrected")
        if done > COUNTED_FROM:
            total += counts
        if done < REVIEWED:
            start, outcome = time.perf_counter(), desk.train()
            desk.wait_for(3600, review=len(rows) - done, approved=done)
            print(f"  {outcome} in {time.perf_counter() - start:.0f} s", flush=True)
    cells, corrected = total["cells"], total["corrected"]
    print(
        f"{COUNTED_FROM + 1} to {REVIEWED}: {corrected} of {cells} cells corrected "
        f"({corrected / cells:.1%}). {total['flagged']} were flagged. Of the corrected ones, "
        f"{total['caught']} were flagged, and {total['offered']} had the value as an alternative."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("assets"), help="holds or gets `ads`")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the documents' text")
    parser.add_argument(
        "--by-doubt",
        action="store_true",
        help="take the most doubtful of all the sheet's rows, not its first",
    )
    args = parser.parse_args()
    corpus = prepare("ads", args.data)
    with (corpus / "train.csv").open(encoding="utf-8", newline="") as file:
        listed = list(csv.DictReader(file))[: None if args.by_doubt else REVIEWED]
    with tempfile.TemporaryDirectory() as temporary:
        project, folder = Path(temporary, "ads"), Path(temporary, "documents")
        folder.mkdir()
        for row in listed:
            shutil.copy(corpus / "docs" / row["file"], folder)
        if args.cache:
            args.cache.mkdir(parents=True, exist_ok=True)
            (project / CACHE).parent.mkdir(parents=True)
            (project / CACHE).symlink_to(args.cache.resolve(), target_is_directory=True)
        with command(project, folder) as (_, desk):
            simulate(desk, {row["file"]: row for row in listed}, args.by_doubt)


if __name__ == "__main__":
    main()
