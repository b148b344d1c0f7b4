"""Synthetic Japanese tender notices, labelled with the fields of the `bidding` schema."""

import datetime as dt
import re

from ..augment import wrap_lines
from ..labelled import Labelled
from . import clauses, names
from .markup import Dice, mark, parse
from .schedule import ROLES, Schedule
from .style import Item, Style

TITLE_HEADINGS = """件名 件名 件名 {調達/入札/契約/業務/工事/委託}件名 {工事/業務/委託業務/案件/物件/事業/調達案件/役務}名
{購入等/調達/}件名及び{/予定}数量 {業務/契約/工事/案件/調達物品}{の/}名称 名称 品名 {品名/物品名/名称}及び数量 {委託/調査}{題目/事項}"""
PERIOD_HEADINGS = (
    """{契約/履行/業務/委託/使用/納入/賃貸借/供給/実施/工事/作業/借入}期間 {契約/履行}期間 工期"""
)
DUE_HEADINGS = """{納入/履行/完成/完了/工事/引渡}期限 {納入/履行}期限 納期 納入期日 工期"""
PLACE_HEADINGS = """{履行/納入/需要/工事/業務/設置/作業/納品}場所 工事箇所"""


def generate(seed: int) -> Labelled:
    """The notice for this seed. Some have no line breaks, like text copied from a web page."""
    dice = Dice(seed)
    record = parse(f"synthetic-{seed}", _Notice(dice).write())
    record.text = record.text.replace("∕", "/")
    if dice.chance(0.5):
        record = wrap_lines(record, dice.randint(34, 46))
    if dice.chance(0.4):
        record.text = record.text.replace("\n", " ")
    return record


class _Notice:
    def __init__(self, dice: Dice):
        self.dice = dice
        self.style = Style(dice)
        self.day = dt.date(2016, 1, 1) + dt.timedelta(dice.randrange(5500))
        self.office = names.office(dice)
        self.title = names.title(dice, "".join(self.style.year(self.day).split()))
        self.postcode = dice.say("〒{/ }") + f"{dice.digits(3)}-{dice.digits(4)}"
        self.address = dice.word(names.PREFECTURES) * dice.chance(0.7) + names.street(dice)

    def write(self) -> str:
        dice = self.dice
        address = (self.postcode + " ") * dice.chance(0.4) + self.address
        schedule = Schedule(self.style, self.day, self.office, address)
        steps = schedule.items()
        contact = self._contact(schedule.to_contact)
        general = [self._clause(line) for line in dice.sample(clauses.GENERAL, dice.randint(3, 8))]
        qualifications = dice.sample(clauses.QUALIFICATIONS, dice.randint(2, 7))
        heading = dice.say(
            "{競争参加資格/入札参加資格/{競争/入札}に参加する者に必要な資格{/に関する事項}}"
        )
        middle = [Item(heading, children=[Item("", self._fill(line)) for line in qualifications])]
        is_contact_last = dice.chance(0.3)
        steps = steps if is_contact_last else [contact, *steps]
        if dice.chance(0.5):
            heading = "{入札手続等/入札書の提出場所等/契約条項を示す場所等/{入札/競争執行}の日時及び場所等/日程}"
            steps = [Item(dice.say(heading), children=steps)]
        middle = steps + middle if dice.chance(0.12) else middle + steps
        subject = self._subject()
        items = middle + subject if dice.chance(0.06) else subject + middle
        if dice.chance(0.2):
            items.insert(0, general.pop())
        items += general if dice.chance(0.5) else [Item("その他", children=general)]
        items += [contact] * is_contact_last
        if dice.chance(0.08):
            items.append(
                self._contact({}, dice.say("{仕様/業務内容/工事内容}に関する{問い合わせ/照会}先"))
            )
        if dice.chance(0.08):
            items.append(self._summary())
        head, foot = self._frame()
        lines = [*head, *self.style.lines(items), *foot]
        return self.style.spell_digits("\n".join(filter(None, lines)) + "\n")

    def _frame(self) -> tuple[list[str], list[str]]:
        """The lines above and below the items. The date and signature are in one of them."""
        dice = self.dice
        date = mark(self.style.date(self.day, weekday=dice.chance(0.05)), "announcement_date")
        role = dice.say("{{/分任}支出負担行為担当官/契約担当{官/役/者}}{\n/ /　}")
        signer = f"{role}{self.office}{dice.say('{長/総務部長/理事}')}"
        if dice.chance(0.25):
            signer = names.proper(dice) + dice.say("{市長/町長/県知事/市水道事業管理者}")
        signature = [
            dice.say("{///////公告日 }") + date,
            signer + dice.say("{ /　}") + names.person(dice),
        ]
        signature.append(dice.say("{////（公印省略）}"))
        number = dice.say(
            f"{{///{{/{names.proper(dice)}市}}{{公告/告示}}第{dice.randint(1, 300)}号}}"
        )
        name = dice.say(
            "{入札公告/入札公告/入 札 公 告/公　　告/一般競争入札公告/入札公告（{建設工事/物品/役務}）/}"
        )
        if dice.chance(0.06):
            name += "\n" + mark(self.title, "?bid_subject") + "に係る一般競争入札について"
        opening = dice.say(dice.choice(clauses.OPENINGS)) * dice.chance(0.92)
        below, closing = dice.say("{//記}"), dice.say("{//以上/以上公告する。}")
        layout = dice.random()
        if layout < 0.22:
            return [number, name, opening, below], [closing, *signature]
        if layout < 0.32:
            return [number, *signature, name, opening, below], [closing]
        if layout < 0.44:
            return [number, name, signature[0], opening, *signature[1:], below], [closing]
        return [number, name, opening, *signature, below], [closing]

    def _subject(self) -> list[Item]:
        dice = self.dice
        title = mark(self.title, "bid_subject")
        title = f"「{title}」" if dice.chance(0.05) else title
        title += dice.say(
            "{///////{ /　}{一式/１式/２台/300個}/{/ }（電子{調達/入札}{/システム}対象案件）}"
        )
        heading = dice.say(
            "{{競争/一般競争/}入札に付する事項/競争に付する事項/調達内容/{工事/業務}概要/入札事項}"
        )
        rest = [self._clause(line) for line in dice.sample(clauses.DETAILS, dice.randint(0, 2))]
        rest += dice.sample([self._period(), self._place()], dice.choice([1, 2, 2, 2, 2]))
        if dice.chance(0.1):
            return [Item(heading, title), *rest]
        items = [Item(dice.word(TITLE_HEADINGS), title), *rest]
        if dice.chance(0.15):
            items.insert(0, self._clause(clauses.DETAILS[1]))
        return items if dice.chance(0.1) else [Item(heading, children=items)]

    def _period(self) -> Item:
        dice, style = self.dice, self.style
        first = self.day + dt.timedelta(dice.randint(40, 90))
        last = first + dt.timedelta(dice.randint(30, 700))
        has_weekday = dice.chance(0.4)
        end = mark(style.date(last, weekday=has_weekday), "procurement_end")
        signing = mark(dice.say("契約{締結/締結の/の/}日{//の翌日}"), "procurement_start")
        kind = dice.random()
        if kind < 0.1:
            heading = dice.word(PERIOD_HEADINGS + " " + DUE_HEADINGS)
            return Item(heading, dice.say("{仕様書/入札説明書}{のとおり/による。}"))
        if kind < 0.16:
            return Item(
                dice.word(PERIOD_HEADINGS),
                signing + dice.say("から{90日間/６か月以内/起算して120日}"),
            )
        if kind < 0.45:
            return Item(dice.word(DUE_HEADINGS), end + dice.say("{///まで/限り/までとする。}"))
        year = mark(style.year(first), "procurement_year")
        start = mark(style.date(first, year=year, weekday=has_weekday), "procurement_start")
        start = signing if dice.chance(0.5) else start
        text = (
            start
            + dice.say("{から/から/から/ から /～/ ～ /より}")
            + end
            + dice.say("{/まで/まで/まで（12か月）}")
        )
        if dice.chance(0.05):
            text = f"自 {start}\n至 {end}"
        return Item(dice.word(PERIOD_HEADINGS if dice.chance(0.9) else DUE_HEADINGS), text)

    def _place(self) -> Item:
        dice = self.dice
        address = mark(
            mark(dice.word(names.PREFECTURES), "prefecture") + names.street(dice), "demand_address"
        )
        facility = mark(dice.choice([names.facility(dice), self.office]), "facility_name")
        parts = dice.choice([[address, facility], [facility, address], [address], [facility], []])
        return Item(
            dice.word(PLACE_HEADINGS), dice.say("{\n/ /　}").join(parts) or "仕様書のとおり"
        )

    def _contact(self, receives: dict[str, bool], heading: str = "") -> Item:
        """Bids and applications go here too if the heading or a step says so. Silence is unsure."""
        dice = self.dice
        asked = dice.say("{問い合わせ先/問い合わせ先/問合せ先/問合わせ先/照会先/連絡先}")
        roles = [
            role if role in receives else f"?{role}"
            for role in ROLES.values()
            if receives.get(role, True)
        ]
        if not heading and len(roles) == len(ROLES) and dice.chance(0.35):
            roles = ["application", "bid"]
            heading = (
                dice.say(
                    "{申請書及び入札書/入札書、証明書等}の提出{場所/先}{/、契約条項を示す場所}及び"
                )
                + asked
            )
        heading = heading or dice.say(
            f"{{契約条項を示す場所{{/及び{asked}}}/{{/本件に関する/入札に関する}}{asked}/担当{{部局/課}}/入札説明書の交付場所{{/及び{asked}}}}}"
        )
        address = (
            [self.postcode, self.address]
            if dice.chance(0.3)
            else [f"{self.postcode} {self.address}"]
        )
        unit = names.department(dice) + names.staff(dice) * dice.chance(0.6)
        office = (
            [self.office, unit] if dice.chance(0.3) else [self.office + dice.say("{/ /　}") + unit]
        )
        lines = [
            mark(line, *(f"{role}_address" for role in roles)) for line in address
        ] * dice.chance(0.85)
        lines += [
            mark(line, "inquiry_contact", *(f"{role}_contact" for role in roles)) for line in office
        ]
        return Item(
            heading, "\n".join(lines) + dice.say("{\n/\n/　}") + self._phones() * dice.chance(0.92)
        )

    def _phones(self) -> str:
        dice, style = self.dice, self.style
        label = "{{電話/電話/電話番号/TEL/Tel/ＴＥＬ/電　話}{/ /　/：/．}/（電話）/}"
        text = dice.say(label) + mark(style.phone(), "inquiry_phone")
        text += dice.say(
            f"{{///（直通）/（代表）/（内線{dice.digits(4)}）/ 内線 {dice.digits(3)}}}"
        )
        if dice.chance(0.35):
            text += dice.say("{\n/ /　/、}{FAX/Fax/ＦＡＸ/ファクシミリ}{/ /：}") + mark(
                style.phone(), "inquiry_phone"
            )
        return text + dice.say("{///\n{E-mail/メールアドレス}：keiyaku@example.go.jp}")

    def _summary(self) -> Item:
        """The English abstract of a notice under the WTO agreement."""
        day = (self.day + dt.timedelta(40)).strftime("%d.%m.%Y")
        lines = ["Subject of the contract: see the tender documents", f"Bids close at 17:00, {day}"]
        lines.append(
            f"Enquiries: Accounts Division, Japan. TEL {mark(self.style.phone(), '?inquiry_phone')}"
        )
        return Item("Summary", children=[Item("", line) for line in lines])

    def _clause(self, line: str) -> Item:
        heading, text = line.split("|")
        return Item(self.dice.say(heading), self._fill(text))

    def _fill(self, template: str) -> str:
        def past_date(_: re.Match) -> str:
            return self.style.date(
                self.day - dt.timedelta(self.dice.randint(300, 5000)), weekday=False
            )

        return re.sub("@", past_date, self.dice.say(template)).replace(
            "%", self.dice.word(names.THINGS)
        )
