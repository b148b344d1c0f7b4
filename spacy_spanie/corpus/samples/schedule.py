"""The dated steps of a synthetic tender, as a list or as a table."""

import datetime as dt

from .markup import Writer, mark
from .style import Style, nested
from .tables import lay_out

CLOSING_HOURS = (17, 17, 17, 17, 16, 15, 14, 12, 12, 10, 9, 18)
MEETING_HOURS = (9, 10, 10, 11, 13, 14, 14, 15, 16, 17)
# Each step's share of notices, and how often it is a period rather than a point in time.
STEPS = {
    "specification": (0.65, 0.85),
    "question": (0.4, 0.4),
    "qualification": (0.7, 0.3),
    "decoy": (0.15, 0.3),
    "bid": (1.0, 0.3),
}
ROLES = {"bid": "bid", "qualification": "application"}


class Schedule:
    def __init__(self, write: Writer, style: Style, announced: dt.date):
        self.dice = dice = style.dice
        self.style = style
        self.announced = self.day = announced
        self.write = write.given(
            early_hour=lambda: style.time(dice.choice([8, 9, 9, 10]), dice.choice([0, 0, 30])),
            late_hour=lambda: style.time(dice.choice([16, 17, 17]), dice.choice([0, 0, 15])),
            noon=lambda: style.time(12, 0),
            after_noon=lambda: style.time(13, 0),
        )
        self.steps = [step for step, (share, _) in STEPS.items() if dice.chance(share)]
        # Do bids and applications go to the contact? A role is left out where no step tells.
        self.to_contact = {} if "qualification" in self.steps else {"application": False}

    def as_list(self) -> list[str]:
        dice, is_together = self.dice, self.dice.chance(0.12)
        steps = [s for s in self.steps[:-1] if not (is_together and s == "qualification")]
        items = [self._step(step) for step in steps]
        for _ in range(dice.choice([0, 1, 1, 2])):
            other = self._meeting("<other_meeting>")("<meeting>")
            items.insert(
                dice.randint(0, len(items)), other if dice.chance(0.3) else self.write("<aside>")
            )
        items += self._together() if is_together else self._bid_and_opening()
        if dice.chance(0.1):
            dice.shuffle(items)
        return items

    def as_table(self) -> str:
        """A row may leave its hour to a footnote: the general one, or a note of its own."""
        dice, write = self.dice, self.write
        timed_share, rows, own_notes = dice.choice([0, 0, 0.5, 1]), [write("<table_header>")], []
        general = {f"{step}_deadline": "" for step in STEPS}
        for step in self.steps:
            own, key = self._writer(step), f"{step}_deadline"
            name = f"<row_name_{step}>" if step in ("bid", "question") else "<row_name>"
            is_timed = dice.chance(timed_share)
            has_own_note = not is_timed and step != "specification" and dice.chance(0.2)
            own_notes += [own("<own_note>")] * has_own_note
            general[key] = "" if has_own_note or step == "decoy" else "?" * is_timed + key
            note = own.given(note=str(len(own_notes) * has_own_note + 1))("{/ }<note_mark>")
            notes = ["", "", ""]
            notes[dice.choice([0, 0, 0, 1, 2])] = note * dice.chance(0.2 if is_timed else 0.85)
            cells = [name, "<row_timed>" if is_timed else "<row_days>", "<row_place>"]
            cells = [cell + note for cell, note in zip(cells, notes, strict=True)]
            rows.append(own(f"{cells[0]}¦{cells[1]}<row_second_line>¦{cells[2]}"))
            rows += [write("<row_aside>")] * dice.chance(0.3)
        opening = self._meeting("<opening_name>", "opening_datetime")
        rows.append(opening("<name>{//日時/日}¦<when>¦<venue>"))
        rows += [write("<row_aside>")] * dice.chance(0.3)
        hour = mark(
            self.style.time(dice.choice([16, 17, 17]), dice.choice([0, 0, 15])), *general.values()
        )
        notes = [write.given(closing_hour=hour)("<general_note>")] * dice.chance(0.85) + own_notes
        notes += [write("<idle_note>") for _ in range(dice.randint(0, 2))]
        bullet = dice.say("{注<note>/（注<note>）/※<note>/注)<note>}{ /　}")
        notes = [write.given(note=str(i))(bullet) + note for i, note in enumerate(notes, start=1)]
        return "\n".join([write("<table_heading>"), lay_out(rows, dice), *notes])

    def _next_day(self) -> dt.date:
        self.day += dt.timedelta(self.dice.randint(1, 7))
        return self.day

    def _writer(self, step: str, *more_keys: str) -> Writer:
        """The slots of a step that closes on the next day of the schedule."""
        dice, style = self.dice, self.style
        keys = [f"{step}_deadline", *more_keys] * (step != "decoy")
        opens = self.announced if dice.chance(0.5) else self.day
        day, is_period = self._next_day(), dice.chance(STEPS[step][1])
        is_short = is_period and opens.year == day.year and dice.chance(0.15)
        year = dice.say("{同年/同年/}") if is_short else None
        hour = style.time(dice.choice(CLOSING_HOURS[:9]), dice.choice([0, 0, 0, 0, 15, 30]))
        write = self.write.given(
            topic_of_step=self.write(f"<{step}_topic>"),
            verb=self.write(f"<{step}_verb>"),
            term=self.write("<span_of_days>" if is_period else "<point>"),
            opening_day=style.date(opens),
            opening_moment=style.moment(opens, (8, 9, 10, 13)),
            closing_day=mark(style.date(day, year=year), *keys),
            closing_moment=mark(style.moment(day, CLOSING_HOURS, year=year), *keys),
            closing_hour=mark(hour, *keys),
            bare_hour=mark(f"{dice.randint(3, 5)}時{dice.say('{/00分/30分}')}", *keys),
            closes="<closes_after>" if is_period else "<closes_at>",
            due="<closes><until>",
            where=lambda: self._where(step),
        )
        earlier = style.moment(day - dt.timedelta(1), CLOSING_HOURS)
        other = (
            "<due>"
            if dice.chance(0.5)
            else mark(earlier, *(f"?{key.lstrip('?')}" for key in keys)) + "<until>"
        )
        return write.given(other_due=other)

    def _step(self, step: str) -> str:
        return self._writer(step)(f"<short_step_{step}>" if self.dice.chance(0.2) else "<step>")

    def _where(self, step: str) -> str:
        role, refers_back = ROLES.get(step), self.dice.chance(0.65)
        if role:
            self.to_contact[role] = refers_back
        if refers_back:
            return "<refers_back>"
        keys = {"address_keys": f"{role}_address", "unit_keys": f"{role}_contact"} if role else {}
        write = self.write.given(**keys or {"unit_keys": "?inquiry_contact"})
        return write("{<address>{¶/　}/<address>¶/}<unit>")

    def _meeting(self, name: str, *keys: str) -> Writer:
        when = mark(self.style.moment(self._next_day(), MEETING_HOURS), *keys)
        return self.write.given(
            name=self.write(name),
            when=when + self.dice.say("{////////から/～/以降}"),
            venue_keys="opening_place" * bool(keys),
        )

    def _opening(self) -> str:
        """After bids that have their own deadline."""
        name = "<opening_name>" if self.dice.chance(0.85) else "{入札及び開札/入札・開札/入開札}"
        return self._meeting(name, "opening_datetime")("<meeting>")

    def _together(self) -> list[str]:
        self.to_contact.pop("application", None)
        name = "{<opening_name>/入札及び開札}"
        items = [self._writer("bid", "qualification_deadline")("<together>")]
        items.append(self._meeting(name, "opening_datetime")("<meeting>"))
        return items[:: self.dice.choice([1, -1])]

    def _bid_and_opening(self) -> list[str]:
        layout = self.dice.random()
        if layout < 0.6:
            return [
                self._step("bid"),
                *[self.write("<aside>")] * self.dice.chance(0.1),
                self._opening(),
            ]
        if layout < 0.8:
            bid = self._writer("bid").slots
            opening = self._meeting("<opening_name>", "opening_datetime").slots
            return [self.write.given(**bid | opening)("<bid_then_opening>")]
        meeting = self._meeting("<bidding_and_opening_name>", "opening_datetime", "bid_deadline")
        return [meeting("<meeting>")]


def under(heading: str, items: list[str]) -> str:
    return "\n".join([f"#{heading}", *map(nested, items)])
