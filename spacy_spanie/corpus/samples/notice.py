"""A synthetic tender notice: which parts it has, and in what order."""

import datetime as dt

from .markup import Writer, mark
from .schedule import ROLES, Schedule, under
from .style import Style

# Where the date and the signature stand, with how common that is.
FRAMES = {
    "<number>¶<heading>¶<preamble>¶<dateline>¶<signature>¶{//記/◎調達機関番号 0<small> ◎所在地番号 <small>}¶<items>¶{//以上/以上公告する。}": 12,
    "<number>¶<heading>¶<preamble>¶{/記}¶<items>¶{//以上/以上公告する。}¶<dateline>¶{////以上公告する。¶}<signature>{///¶お知らせ¶<clause>}": 4,
    "<number>¶<dateline>¶<signature>¶<heading>¶<preamble>¶{/記}¶<items>": 2,
    "<number>¶<heading>¶<dateline>¶<preamble>¶<signature>¶{/記}¶<items>": 2,
}


class Notice:
    def __init__(self, write: Writer, style: Style, today: dt.date):
        self.dice = dice = style.dice
        self.method = dice.choice(["lowest_price"] * 3 + ["overall_evaluation"] * 2)
        first = today + dt.timedelta(dice.randint(30, 55))
        last, has_weekday = first + dt.timedelta(dice.randint(90, 900)), dice.chance(0.4)
        year = mark(style.year(first), "procurement_year")
        is_said = self.method == "overall_evaluation" and dice.chance(0.25)
        self.write = write.given(
            first_day=mark(style.date(first, year=year, weekday=has_weekday), "procurement_start"),
            end=mark(style.date(last, weekday=has_weekday), "procurement_end"),
            grade_list=self._grades,
            said_method=mark("総合評価落札方式による", "?award_method") * is_said,
        )
        self.schedule = Schedule(self.write, style, today)

    def whole(self) -> str:
        dice, write = self.dice, self.write
        requirements = [write("#<requirement>") for _ in range(dice.randint(2, 7))]
        requirements.insert(
            dice.randint(0, 2), write("#<graded>" if dice.chance(0.75) else "#<ungraded>")
        )
        general = [write("<clause>") for _ in range(dice.randint(3, 8))]
        general += [write(f"<said_{self.method}>")] * dice.chance(0.9)
        dice.shuffle(general)
        steps, last = self._steps()
        parts = [self._subject(), [under(write("<qualification_heading>"), requirements)], steps]
        order = dice.choices([(0, 1, 2), (0, 2, 1), (1, 2, 0)], [16, 3, 1])[0]
        items = [item for index in order for item in parts[index]]
        if dice.chance(0.25):
            items.insert(
                0,
                write("#契約担当官等の官職及び氏名::<signature>")
                if dice.chance(0.5)
                else general.pop(),
            )
        items += general if dice.chance(0.5) else [under("その他", general)]
        items += last + [write("<summary>")] * dice.chance(0.08)
        return write.given(items="\n".join(items))(dice.choices([*FRAMES], [*FRAMES.values()])[0])

    def fragment(self) -> str:
        """A few items, such as someone pastes to try the model."""
        items = [self.write("<term>"), self.write("<named_subject>"), *self.schedule.as_list()]
        return "\n".join(self.dice.sample(items, self.dice.randint(1, 3)))

    def _subject(self) -> list[str]:
        dice, write = self.dice, self.write
        rest = [write("<detail>") for _ in range(dice.choice([0, 1, 1, 1, 2]))]
        rest += dice.sample([write("<term>"), write("<place>")], dice.choice([1, 2, 2, 2, 2]))
        for name, share in {
            "price": 0.15,
            "other_price": 0.15,
            f"said_{self.method}": 0.15,
            "clause": 0.4,
        }.items():
            rest += [write(f"<{name}>")] * dice.chance(share)
        if dice.chance(0.08):
            return [write("#<subject_heading>::<marked_title>"), *rest]
        strayed = "<signature>¶" * dice.chance(0.02)  # from a text box
        items = [write("<code>")] * dice.chance(0.15)
        items += [write(f"#<title_heading>::{strayed}<marked_title>"), *rest]
        return items if dice.chance(0.1) else [under(write("<subject_heading>"), items)]

    def _steps(self) -> tuple[list[str], list[str]]:
        """The items of the schedule and the contacts, and those of them that end the notice."""
        dice, write = self.dice, self.write
        steps, last = [], []
        if dice.chance(0.75):
            steps = self.schedule.as_list()
        elif dice.chance(0.7):
            steps = [self.schedule.as_table()]
        else:
            steps, last = [write("<in_table>") for _ in range(2)], [self.schedule.as_table()]
        contacts = [write("<helpdesk>")] * dice.chance(0.12) + [self._contact()]
        contacts += [write("<second_contact>")] * dice.chance(0.1) + [
            write("<helpdesk>")
        ] * dice.chance(0.04)
        if dice.chance(0.3):
            last = ([under(write("<asked>"), contacts)] if len(contacts) > 1 else contacts) + last
        else:
            steps[(at := dice.choice([0, 0, 0, len(steps)])) : at] = contacts
        return [under(write("<schedule_heading>"), steps)] if dice.chance(0.5) else steps, last

    def _contact(self) -> str:
        """Bids and applications go here too if the heading or a step says so. Silence is unsure."""
        told, heading = self.schedule.to_contact, "<contact_heading>"
        if told.get("bid", True) and self.dice.chance(0.3):
            told, heading = told | {"bid": True}, "<receiving_heading>"
        roles = ["?" * (role not in told) + role for role in ROLES.values() if told.get(role, True)]
        return self.write.given(
            address_keys=",".join(f"{role}_address" for role in roles),
            unit_keys=",".join(["inquiry_contact", *(f"{role}_contact" for role in roles)]),
        )(f"#{heading}::<contact>")

    def _grades(self) -> str:
        dice = self.dice
        letters = dice.choice(
            ["ABCD", "ABCD", "ABC", "ABC", "BCD", "BC", "CD", "AB", "A", "B", "C", "D"]
        )
        letters = (
            letters.translate(str.maketrans("ABCD", "ＡＢＣＤ")) if dice.chance(0.7) else letters
        )
        if len(letters) > 2 and dice.chance(0.08):
            return f"{letters[0]}{{～/から}}{letters[-1]}"
        form = dice.say("{#/#/#/「#」/「#」/「#等級」/#等級}")
        *others, last = (form.replace("#", letter) for letter in letters)
        return (
            dice.say("{、/、/、/，/・/}").join(others)
            + "{又は/又は/又は/若しくは/、/及び/または}" * bool(others)
            + last
        )
