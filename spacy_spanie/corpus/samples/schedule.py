"""The dated steps of a synthetic tender, each in one of the layouts that notices use."""

import datetime as dt

from . import clauses, names
from .markup import mark
from .style import Item, Style

CLOSING_HOURS = (17, 17, 17, 16, 15, 14, 12, 12, 10, 9)
MEETING_HOURS = (9, 10, 10, 11, 13, 14, 14, 15, 16)

# What is handed over, the verb for it, and the field of its deadline. Some steps are decoys.
SPECIFICATION = (
    "入札説明書{//等/及び仕様書} 仕様書{/等} 設計図書{/等} 入札関係{書類/資料}",
    "交付 交付 配布 配付 閲覧 入手",
    "specification_deadline",
)
QUESTIONS = (
    "質問{/書} 質疑{/書} {仕様書等/入札説明書}に{関する/対する}質問",
    "受付 提出",
    "question_deadline",
)
APPLICATION = (
    "{競争/入札}参加資格確認{申請書/書類/資料}{/等} {証明書/申請書}{/等} 入札参加{申込書/申請書} "
    "{必要/事前提出/提出}書類 適合証明書 資格審査書類",
    "提出 提出 受領 受付",
    "qualification_deadline",
)
ESTIMATE = ("参考見積書 同等品申請書 紙入札{承諾願/方式参加願} 見本 落札後の内訳書", "提出", "")
BID = (
    "入札書 入札書 入札書 入札書等 入札書及び{内訳書/提案書}",
    "提出 提出 受領 受付 到達",
    "bid_deadline",
)
ROLES = {"bid_deadline": "bid", "qualification_deadline": "application"}


class Schedule:
    def __init__(self, style: Style, announced: dt.date, office: str, address: str):
        self.style = style
        self.dice = style.dice
        self.announced = announced
        self.day = announced
        self.office = office
        self.address = address
        # Do bids and applications go to the contact? A role is left out where no step tells.
        self.to_contact = {"application": False}

    def items(self) -> list[Item]:
        dice = self.dice
        steps = [
            (0.8, lambda: self._handover(*SPECIFICATION)),
            (0.35, self._briefing),
            (0.35, lambda: self._handover(*QUESTIONS)),
            (0.2, lambda: self._notice_of("{質問への/質疑の/}回答")),
            (0.8, lambda: self._handover(*APPLICATION)),
            (0.15, lambda: self._handover(*ESTIMATE)),
            (0.15, lambda: self._notice_of("{審査/資格確認}{の/}結果{/の}通知")),
        ]
        items = [make() for probability, make in steps if dice.chance(probability)]
        layout = dice.random()
        if layout < 0.15:
            name = "入札書の提出及び開札"
            items.append(self._meeting(name, "opening_datetime", "bid_deadline", takes_bids=True))
            self.to_contact["bid"] = False
        elif layout < 0.7:
            items.append(self._handover(*BID))
            if dice.chance(0.08):
                items.append(self._meeting("{技術審査/プレゼンテーション/ヒアリング}"))
            items.append(
                self._meeting("{開札/開札/開札/開札/開札/入開札/開札執行}", "opening_datetime")
            )
        elif layout < 0.8:
            items.append(self._bid_and_opening())
        elif layout < 0.88:
            name = "{入札及び開札/入札、開札/入札・開札/入開札/開札}"
            items.append(self._meeting(name, "opening_datetime"))
        else:
            items.append(self._meeting("{入札/入札執行}", "opening_datetime", "bid_deadline"))
        if dice.chance(0.1):
            items.append(self._notice_of("{落札者の決定/契約締結予定/入札結果の公表}"))
        if dice.chance(0.12):
            dice.shuffle(items)
        return items

    def _next_day(self) -> dt.date:
        self.day += dt.timedelta(self.dice.randint(1, 7))
        return self.day

    def _deadline(self, key: str, *, is_period: bool) -> str:
        """A closing time, alone or as the end of a period."""
        dice, style, keys = self.dice, self.style, [key] if key else []
        opens = self.announced if dice.chance(0.5) else self.day
        day = self._next_day()
        is_short = is_period and opens.year == day.year and dice.chance(0.2)
        year = dice.say("{同年/同年/}") if is_short else None
        has_time = dice.chance(0.92 if key == "bid_deadline" else 0.6)
        end = (
            style.moment(day, CLOSING_HOURS, year=year) if has_time else style.date(day, year=year)
        )
        if not is_period:
            return mark(end, *keys)
        start = (
            style.moment(opens, (8, 9, 10, 13))
            if has_time and dice.chance(0.7)
            else style.date(opens)
        )
        if not is_short and dice.chance(0.25):
            start = dice.say("{公告の日/本公告の日/公告日}")
        text = start + dice.say("{から/から/から/ から /から\n/～/ ～ /より}") + mark(end, *keys)
        if not has_time and dice.chance(0.5):
            closing = mark(style.time(dice.choice([16, 17]), 0), *keys)
            text += dice.say("{までの/までの休日を除く毎日、/ /まで\n}") + style.time(9, 0)
            text += dice.say("{から/～}") + closing
        return text

    def _due(self, key: str, *, is_period: bool) -> str:
        ending = "{/まで/まで/まで/までとする。/必着/まで（必着）/まで" + clauses.HOLIDAYS + "}"
        return self._deadline(key, is_period=is_period) + self.dice.say(ending)

    def _handover(self, things: str, verbs: str, key: str) -> Item:
        dice = self.dice
        thing, verb = dice.word(things), dice.word(verbs)
        self.to_contact.pop(ROLES.get(key, ""), None)
        is_period = dice.chance(0.75 if key == "specification_deadline" else 0.3)
        term = (
            dice.word("期間 期間 期間 日時")
            if is_period
            else dice.word("期限 期限 期限 期限 締切{/日時} 日時")
        )
        topic = thing + dice.say("{の/の/}") + verb
        if key == "bid_deadline" and dice.chance(0.15):
            topic, verb = dice.say("{入札/入札/電子入札/入札受付/応札}"), "入札"
            term = "期間" if is_period else dice.word("締切{/日時} 期限")
        also = dice.say(f"{{及び{{/{verb}}}場所/、場所及び方法/及び方法/・場所/等}}")
        layout = dice.random()
        if layout < 0.42:
            return Item(topic + term, self._due(key, is_period=is_period))
        if layout < 0.55:
            return Item(
                topic + term + also, self._due(key, is_period=is_period) + "\n" + self._where(key)
            )
        if layout < 0.7:
            when = self._deadline(key, is_period=is_period)
            lead = dice.say(f"{{{thing}は、/{{入札に参加しようとする者/参加希望者}}は、{thing}を}}")
            act = (
                f"{verb}{{する/できる}}"
                if key == "specification_deadline"
                else "提出{すること/しなければならない}"
            )
            text = (
                lead
                + when
                + dice.say(
                    f"まで{{に/に、/の間に}}{{/上記の場所に/システムにより/持参又は郵送で}}{act}。"
                )
            )
            return Item(dice.say(f"{{{topic}/{topic}{term}{also}/}}"), text)
        if layout < 0.78 and key != "specification_deadline":
            ways = (
                "{電子調達システム/電子入札}{による場合/の場合/}",
                "{紙入札/郵送/持参/郵便入札}{による場合/の場合}",
            )
            children = [Item(dice.say(way), self._due(key, is_period=is_period)) for way in ways]
            return Item(topic + term, children=children)
        prefix = dice.say(f"{{{verb}/}}")
        children = [Item(prefix + term, self._due(key, is_period=is_period))]
        if dice.chance(0.75):
            children.insert(dice.choice([0, 1, 1]), Item(prefix + "場所", self._where(key)))
        if dice.chance(0.5):
            children.append(Item(prefix + "方法", dice.say(dice.choice(clauses.METHODS))))
        return Item(topic + dice.say(f"{{{term}{also}/{term}{also}/等/}}"), children=children)

    def _where(self, key: str) -> str:
        dice = self.dice
        role, refers_back = ROLES.get(key), dice.chance(0.65)
        if role:
            self.to_contact[role] = refers_back
        if refers_back:
            return dice.say(
                "{上記/前記}{３/４(1)/（１）}{に同じ。/の場所/のとおり}{//又は電子調達システム}"
            )
        address, contact = ([f"{role}_{part}"] if role else [] for part in ("address", "contact"))
        return (
            mark(self.address, *address)
            + "\n"
            + mark(self.office + names.department(dice), *contact)
        )

    def _room(self, *keys: str, takes_bids: bool = False) -> str:
        dice = self.dice
        room = self.office + dice.say("{/ /　}{/{2/3/11}階{/ }}{入札室/会議室/第１会議室/大会議室}")
        if takes_bids:
            return (
                mark(self.address, "bid_address", *keys) + "\n" + mark(room, "bid_contact", *keys)
            )
        lines = [self.address, room] if dice.chance(0.4) else [room]
        return "\n".join(mark(line, *keys) for line in lines)

    def _meeting(self, name: str, *keys: str, takes_bids: bool = False) -> Item:
        dice = self.dice
        name = dice.say(name)
        when = mark(self.style.moment(self._next_day(), MEETING_HOURS), *keys) + dice.say(
            "{//////から/～}"
        )
        room = self._room(*["opening_place"] * bool(keys), takes_bids=takes_bids)
        both = name + dice.say(
            "{の/の/}{日時及び場所/日時及び場所/場所及び日時/日時・場所/日時、場所/日時等}"
        )
        layout = dice.random()
        if layout < 0.2:
            return Item(name + dice.say("{日時/日時/の日時/予定日時/日/}"), when)
        if layout < 0.55:
            return Item(both, when + dice.say("{\n/\n/　}") + room)
        if layout < 0.6:
            return Item(
                dice.say(f"{{{name}/{both}}}"),
                f"{name}は、{when}に{room}{dice.say('{で/において}')}行う。",
            )
        prefix = dice.say(f"{{//{name}}}")
        children = [Item(prefix + "日時", when), Item(prefix + "場所", room)]
        return Item(
            dice.say(f"{{{both}/{both}/{name}}}"), children=children[:: dice.choice([1, 1, -1])]
        )

    def _bid_and_opening(self) -> Item:
        dice = self.dice
        is_period = dice.chance(0.6)
        name = (
            "{入札期間/入札/期間/入札書受付期間}"
            if is_period
            else "{入札書{の/}{提出/受領}期限/入札/入札日時/入札締切}"
        )
        due = self._due("bid_deadline", is_period=is_period)
        when = mark(self.style.moment(self._next_day(), MEETING_HOURS), "opening_datetime")
        children = [Item(dice.say(name), due), Item(dice.say("開札{/日時/日時}"), when)]
        place = Item(dice.say("{/開札}場所"), self._room("opening_place"))
        children.insert(dice.choice([0, 2]), place)
        heading = "{入札及び開札/入札、開札/入札執行/競争執行/入札}{の日時及び場所/の場所及び日時/の日程/の日時等}"
        return Item(dice.say(heading), children=children)

    def _briefing(self) -> Item:
        name = "{入札/現場/業務}説明会"
        if self.dice.chance(0.4):
            return Item(
                self.dice.say(name + "{/の日時及び場所}"),
                self.dice.say("{行わない。/無/開催しない。}"),
            )
        return self._meeting(name)

    def _notice_of(self, name: str) -> Item:
        day = self._next_day()
        when = (
            self.style.moment(day, CLOSING_HOURS) if self.dice.chance(0.4) else self.style.date(day)
        )
        return Item(
            self.dice.say(name + "{/日}"),
            when + self.dice.say("{/までに通知する。/までに掲載する。/（予定）}"),
        )
