"""Tables for the terminal."""

from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..records.record import Record, is_doubtful

HEADINGS = {
    "span_p": "span P",
    "span_r": "span R",
    "span_f": "span F1",
    "first_span_f": "first-span F1",
    "first_span_answered_f": "…answered",
    "multi_span_r": "multi-span R",
    "value_p": "value P",
    "value_r": "value R",
    "value_f": "value F1",
    "exact_value_f": "…as spelt",
}


def print_summary(name: str, summary: dict[str, Any]) -> None:
    """F1 is shown with its interval. The JSON has an interval for every metric."""
    metrics = [metric for metric in HEADINGS if metric in summary["overall"]]
    title = Text(f"{name}: {summary['documents']} documents, with 95% intervals")
    table = Table("field", *(HEADINGS[m] for m in metrics), title=title, box=None)
    for key, scores in [*summary["fields"].items(), ("overall", summary["overall"])]:
        cells = [_cell(metric, scores.get(metric)) for metric in metrics]
        table.add_row(Text(key), *cells, style="bold" if scores is summary["overall"] else "")
    thresholds = Table("values scored from", "precision", "coverage", box=None)
    for row in summary["values_by_threshold"]:
        thresholds.add_row(*(f"{number:.2f}" for number in row.values()))
    console = Console(width=170, highlight=False)
    console.print(table, thresholds)
    if unscored := summary["unscored_fields"]:
        console.print(Text(f"neither expected nor found: {', '.join(unscored)}"))
    if macro := summary["overall"].get("macro_f"):
        name = "SDU score" if {*summary["fields"]} == {"short", "long"} else "macro F1"
        console.print(name + ": {score:.4f} ({low:.3f}-{high:.3f})".format(**macro))
    for figure, number in summary.items():
        if isinstance(number, int | float):
            console.print(f"{figure.replace('_', ' ')}: {round(number, 3)}")


def print_advice(summaries: dict[str, Any]) -> None:
    """The first split's scores in plain words. A file from an earlier version has no counts."""
    from ..evaluation.advice import advise

    if "value_counts" in (summary := next(iter(summaries.values()))):
        print(_printable("\n".join(advise(summary))))


def _cell(metric: str, figures: dict[str, float] | None) -> str:
    template = "{score:.3f} ({low:.2f}-{high:.2f})" if metric.endswith("_f") else "{score:.3f}"
    return template.format(**figures) if figures else "-"


def print_record(record: Record) -> None:
    table = Table("field", "value", "score", title=Text(_printable(record["source"])))
    for key, entry in record.get("fields", {}).items():
        values = _printable("\n".join(map(str, entry["values"])))
        scores = "\n".join(f"{score:.2f}" for score in entry["scores"])
        table.add_row(Text(key), Text(values), scores, style="yellow" * is_doubtful(record, key))
    notes = [*record.get("warnings", []), record.get("error", "")]
    Console().print(table, Text(_printable("\n".join(notes))))


def _printable(text: str) -> str:
    """A document must not send escape codes to the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
