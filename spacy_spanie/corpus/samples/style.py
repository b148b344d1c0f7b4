"""One issuer's habits: how it spells dates and phones, numbers its items and lays out a page."""

import datetime as dt
import re

from .markup import Dice

FULL_WIDTH = str.maketrans("0123456789-:", "０１２３４５６７８９－：")
NUMBERINGS = (
    ("#．", "#　", "# ", "#. ", "第#　", ""),
    ("（#）", "（#）", "(#) ", "(#)　", "（#） ", "#）", "・", ""),
    ("ア　", "ア ", "ア．", "①", "① ", "(ア) ", "・", ""),
)


_ITEM = re.compile(r"(#+)(?:(.*?)::)?(.*)")


def nested(item: str) -> str:
    """An item, one level deeper."""
    return re.sub("^#", "##", item, flags=re.MULTILINE)


class Style:
    def __init__(self, dice: Dice):
        self.dice = dice
        self.is_western = dice.chance(0.1)
        self.weekday_rate = dice.choice([0, 0.3, 1, 1, 1])
        self.clock = dice.choice(["24", "24", "24", "12", "12", "colon"])
        self.minutes_rate = dice.choice([0, 0.5, 1, 1])
        self.padding = dice.choice(["", "", "", "", " ", "　"])
        self.width = dice.choice(["half", "full", "full", "mixed"])
        self.separators = dice.choices(
            ["\n", "\n", "\n", " ", " ", "　", "　　", "：", " ： ", "\t", ""], k=2
        )
        self.numberings = [dice.choice(options) for options in NUMBERINGS]
        self.spreads_headings = dice.chance(0.3)

    def year(self, day: dt.date) -> str:
        if self.is_western:
            return f"{day.year}年"
        if day < dt.date(2019, 5, 1):
            return f"平成{day.year - 1988}年"
        return f"令和{self._padded(day.year - 2018) if day.year > 2019 else '元'}年"

    def date(self, day: dt.date, *, year: str | None = None, weekday: bool = True) -> str:
        text = f"{self.year(day) if year is None else year}"
        text += f"{self._padded(day.month)}月{self._padded(day.day)}日"
        if weekday and self.dice.chance(self.weekday_rate):
            name = "月火水木金土日"[day.weekday()]
            text += self.dice.say(
                f"{{（{name}）/（{name}）/（{name}）/({name})/ ({name})/（{name}曜日）}}"
            )
        return text

    def time(self, hour: int, minute: int) -> str:
        if self.clock == "colon":
            return f"{hour}:{minute:02}"
        if (hour, minute) == (12, 0) and self.dice.chance(0.6):
            return "正午"
        minutes = f"{minute:02}分" if minute or self.dice.chance(self.minutes_rate) else ""
        if self.clock == "24":
            return f"{hour}時{minutes}"
        return f"{'午前' if hour < 12 else '午後'}{hour % 12}時{minutes}"

    def moment(self, day: dt.date, hours: tuple[int, ...], *, year: str | None = None) -> str:
        minute = self.dice.choice([0, 0, 0, 0, 30, 30, 15, self.dice.randrange(60)])
        time = self.time(self.dice.choice(hours), minute)
        return self.date(day, year=year) + self.dice.say("{/////// / / /　/　/の/、}") + time

    def phone(self) -> str:
        area, exchange = self.dice.choice([(1, 4), (2, 3), (2, 3), (3, 2)])
        a, b, c = "0" + self.dice.digits(area), self.dice.digits(exchange), self.dice.digits(4)
        return self.dice.choice(
            [f"{a}-{b}-{c}"] * 7 + [f"{a}（{b}）{c}", f"({a}){b}-{c}", f"{a}―{b}―{c}"]
        )

    def finish(self, text: str) -> str:
        """Number each line that starts with a # a level, lay out `heading::text`, spell digits."""
        lines, numbers = [], [0] * 8
        for line in filter(None, text.split("\n")):
            if item := _ITEM.match(line):
                depth = len(item[1]) - 1
                numbers[depth:] = [numbers[depth] + 1] + [0] * (7 - depth)
                line = self._bullet(depth, numbers[depth]) + self._heading(item[2]) + item[3]
            lines.append(line)
        return self._spell_digits("\n".join(lines) + "\n").replace("∕", "/")

    def _heading(self, heading: str | None) -> str:
        if not heading:
            return ""
        if self.spreads_headings and len(heading) <= 4:
            heading = self.dice.say("{ /　/　　}").join(heading)
        return heading + self.dice.choice(self.separators)

    def _spell_digits(self, text: str) -> str:
        if self.width == "mixed":
            return re.sub(r"(?<!\d)\d(?!\d)", lambda match: match[0].translate(FULL_WIDTH), text)
        return text.translate(FULL_WIDTH) if self.width == "full" else text

    def _padded(self, number: int) -> str:
        return f"{self.padding if number < 10 else ''}{number}"

    def _bullet(self, depth: int, number: int) -> str:
        bullet = self.numberings[min(depth, 2)].replace("#", str(number))
        kana = "アイウエオカキクケコ"[(number - 1) % 10]
        return bullet.replace("ア", kana).replace("①", chr(ord("①") + (number - 1) % 20))
