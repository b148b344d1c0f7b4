"""A model's scores in plain words."""

from typing import Any

from .metrics import f_score

GOOD, FAIR = 0.9, 0.75  # value F1
FEW_VALUES = 5
WORTH_MORE = 0.1  # the share of mistakes, beyond unplaced values, at which more documents help


def advise(summary: dict[str, Any]) -> list[str]:
    """A line a field, and one for the model, from `Tally.summary`."""
    lines, weak = [], []
    for key, counts in summary["value_counts"].items():
        right, given, wanted, unplaced = counts.values()
        if wanted < FEW_VALUES:
            lines.append(f"{key}: only {wanted} values to judge by")
            weak.append(key)
            continue
        score = f_score(right, given, wanted)
        verdict = "good" if score >= GOOD else "fair" if score >= FAIR else "weak"
        line = f"{key}: {verdict}. Found {right} of {wanted} values, and {given - right} wrong."
        lines.append(line + f" {unplaced} not in the text." * bool(unplaced))
        if (
            1 - f_score(right, max(right, given - unplaced), max(right, wanted - unplaced))
            > WORTH_MORE
        ):
            weak.append(key)
    overall = summary["overall"]["value_f"]
    lines.append(
        f"Value F1 is {overall['score']:.2f} ({overall['low']:.2f} to {overall['high']:.2f}) on "
        f"{summary['documents']} documents."
    )
    if "share_flagged" in summary:
        lines.append(
            f"{summary['share_flagged']:.0%} of the cells are flagged, and "
            f"{summary['unflagged_accuracy']:.0%} of the others are right."
        )
    if weak:
        return [*lines, f"More documents would probably help: {', '.join(weak)}."]
    return [*lines, "More documents would help little."]
