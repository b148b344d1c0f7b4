"""Synthetic Japanese tender notices and their kin, labelled with the `bidding` schema's fields."""

import datetime as dt

from ..augment import apply_edits, misread, wrap_lines
from ..labelled import Labelled
from . import permit
from .issuer import HOURS, issuer_writer
from .markup import Dice, Writer, mark, parse
from .notice import Notice
from .style import Style

KINDS = {"tender": 56, "correction": 9, "cancellation": 8, "award": 7, "other": 20}  # per cent
METHODS = ("lowest_price", "overall_evaluation")
CHANGED = ("question_deadline", "qualification_deadline", "bid_deadline", "opening_datetime")
BEFORE_AND_AFTER = (
    "訂正前/訂正後",
    "訂正前/訂正後",
    "変更前/変更後",
    "変更前/変更後",
    "誤/正",
    "旧/新",
    "修正前/修正後",
)


def generate(seed: int, kind: str | None = None) -> Labelled:
    """The document for this seed: wrapped as on a page, flattened as from the web, or misread."""
    dice = Dice(seed)
    (drawn,) = dice.choices(list(KINDS), list(KINDS.values()))
    style, today = Style(dice), dt.date(2016, 1, 1) + dt.timedelta(dice.randrange(5500))
    write, method, is_whole = issuer_writer(dice, style, today), None, kind is not None
    kind = kind or drawn
    if kind == "tender":
        notice = Notice(write, style, today)
        text = notice.whole() if is_whole or dice.chance(0.95) else notice.fragment()
        method = notice.method if "?award_method" in text else None
    elif kind == "correction":
        text = _corrector(write, style, today)("<correction>")
    elif kind == "other":
        text = write("<other>") if dice.chance(0.95) else _permit(seed)
    else:
        text = write(f"<{kind}>")
    record = parse(f"synthetic-{seed}", style.finish(text))
    if dice.chance(0.45):
        record = wrap_lines(record, dice.randint(30, 46))
    if dice.chance(0.1):
        record = apply_edits(record, misread(record, dice))
    if dice.chance(0.35):
        record.text = record.text.replace("\n", " ")
    record.cats = {f"kind:{own}": float(own == kind) for own in KINDS}
    record.cats |= {f"award_method:{own}": float(own == method) for own in METHODS}
    return record


def _permit(seed: int) -> str:
    number, title, rest = permit.generate(seed).text.split("\n", 2)
    return "\n".join([number, mark(title, "?kind"), rest])


def _corrector(write: Writer, style: Style, today: dt.date) -> Writer:
    """The slots of a correction. Only the new dates are answers."""
    dice = style.dice
    keys = [key for key in CHANGED if dice.chance(0.3 + 0.45 * (key in CHANGED[2:]))]
    keys += ["procurement_end"] * (not keys or dice.chance(0.15))
    brackets = dice.choice(["（#）", "（#）", "【#】", "#：", "#", "〈#〉"])
    old_label, new_label = (
        brackets.replace("#", x) for x in dice.choice(BEFORE_AND_AFTER).split("/")
    )
    write = write.given(old_label=old_label, new_label=new_label)
    changes = []
    for number, key in enumerate(keys, start=1):
        days = [today + dt.timedelta(5 * number + shift) for shift in (0, dice.randint(3, 20))]
        old, new = (style.moment(day, HOURS) if key in CHANGED else style.date(day) for day in days)
        changes.append(write.given(name=write(f"<changed_{key}>"), old=old, new=mark(new, key)))
    return write.given(
        old_dates="\n".join(change("<name> <old>") for change in changes),
        new_dates="\n".join(change("<name> <new>") for change in changes),
        each_change=lambda: "\n".join(change("<change>") for change in changes),
    )
