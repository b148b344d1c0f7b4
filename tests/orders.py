"""Synthetic English orders and their sheet, which a tiny model learns in seconds."""

import csv
from random import Random

SCHEMA = """
fields:
  - {key: buyer, many: false, required: true}
  - {key: due, type: date, many: false}
  - {key: total, type: money, many: false}
  - {key: items}
  - {key: speed, type: choice, choices: [express, standard], many: false}
"""
TERMS = "The seller keeps title to the goods until they are paid for in full.\n"
ITEMS = ["bolts", "copper wire", "hinges", "pine boards", "sand", "valves"]


def order(seed, terms=2):
    """The text, and the sheet's cells, which are spelt in the sheet's own way."""
    rng = Random(seed)
    name = "".join(rng.choices("bdklmnrst", k=2)).capitalize() + rng.choice(["ora", "ex", "ium"])
    total, day = rng.randint(200, 900), rng.randint(10, 28)
    items, is_urgent, has_due = rng.sample(ITEMS, rng.randint(1, 3)), seed % 2, seed % 5
    text = (
        f"Order of May {rng.randint(1, 9)}, 2026\nBuyer: {name.upper()}, Incorporated\n{TERMS * terms}"
        + "".join(f"Item: {item}\n" for item in items)
        + f"Deposit ${rng.randint(10, 99)}.00\nTotal ${total}.00\n{TERMS * terms}"
        + (f"Pay by June {day}, 2026\n" if has_due else "")
        + ("Send it by air at once.\n" if is_urgent else "There is no hurry.\n")
    )
    return text, {
        "buyer": f"{name} Inc.",
        "due": f"2026-06-{day}" if has_due else "",
        "total": f"${total}",
        "items": "\n".join(items),
        "speed": "express" if is_urgent else "standard",
    }


def write_sheet(folder, seeds, name="values.csv", **changed):
    """`changed` replaces cells of the first row."""
    rows = []
    for seed in seeds:
        text, cells = order(seed)
        (folder / f"{seed}.txt").write_text(text)
        rows.append({"file": f"{seed}.txt"} | cells | ({} if rows else changed))
    with (folder / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t" if name.endswith(".tsv") else ",")
        writer.writeheader()
        writer.writerows(rows)
    return folder / name
