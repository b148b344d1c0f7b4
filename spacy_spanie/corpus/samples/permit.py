"""Synthetic Japanese business permits, labelled with the fields of the `permit` schema."""

import datetime as dt

from ..labelled import Labelled
from .markup import Dice, mark, parse
from .names import name_writer
from .style import Style

# A kind of business, and the law that regulates it.
TRADES = """飲食店営業|食品衛生法 菓子製造業|食品衛生法 食肉販売業|食品衛生法 旅館・ホテル営業|旅館業法
簡易宿所営業|旅館業法 産業廃棄物収集運搬業|廃棄物処理法 産業廃棄物処分業|廃棄物処理法 古物商|古物営業法
医薬品店舗販売業|医薬品医療機器等法 一般貨物自動車運送事業|貨物自動車運送事業法 公衆浴場営業|公衆浴場法"""
CONDITIONS = """施設の構造を変えるときは、あらかじめ届け出ること。 営業時間は午後{9/10/11}時までとする。
積替え及び保管は行わないこと。 この許可証を見やすい場所に掲示すること。 取り扱う品目は申請書に記載のものに限る。"""


def generate(seed: int) -> Labelled:
    dice = Dice(seed)
    style, write = Style(dice), name_writer(dice)
    issued = dt.date(2014, 1, 1) + dt.timedelta(dice.randrange(5000))
    trade, law = dice.word(TRADES).split("|")
    prefecture = write("<prefecture>")

    def date(days: int, *keys: str) -> str:
        return mark(style.date(issued + dt.timedelta(days), weekday=False), *keys)

    def address(key: str) -> str:
        return mark(prefecture + write("<street>"), key)

    number = write(f"{{/<proper>保/指令}}第{dice.digits(dice.randint(3, 8))}号")
    lines = [
        dice.say("{/許可番号 }") + mark(number, "permit_number"),
        dice.say("{営業許可証/許 可 証/許可書}"),
    ]
    lines.append(dice.say("{住所/住　所/所在地}{ /：}") + address("holder_address"))
    if dice.chance(0.75):
        brand = write("<proper>") + dice.word("商事 産業 食品 運輸 興業 フーズ")
        company = dice.say(f"{{株式会社{brand}/{brand}株式会社/有限会社{brand}}}")
        lines.append(dice.say("{氏名/名称/氏名又は名称}{ /：}") + mark(company, "holder_name"))
        lines.append(dice.say("{代表取締役/代表者} ") + mark(write("<person>"), "representative"))
    else:
        lines.append(
            dice.say("{氏名/営業者}{ /：}")
            + mark(write("<person>"), "holder_name")
            + dice.say("{/ 様}")
        )
    lines.append(
        f"{date(-dice.randint(7, 40))}付けの申請について、{law}第{dice.randint(3, 60)}条の規定により次のとおり許可します。"
    )
    authority = write(f"{{{prefecture}知事/<proper>{{市長/保健所長}}}}")
    signature = [date(0, "issue_date"), mark(authority, "issuer") + " " + write("<person>")]
    shop = write("<proper>") + dice.word("屋 亭 本店 営業所 工場 センター")
    end = date(dice.randint(700, 2500), "valid_until")
    period = (
        date(dice.randint(0, 20), "valid_from") + dice.say("{から/～}") + end + dice.say("{まで/}")
    )
    conditions = sorted({dice.word(CONDITIONS) for _ in range(dice.randint(0, 2))})
    items = [
        dice.say("#{営業/許可/事業}の種類::") + mark(trade, "permit_type"),
        dice.say("#{営業所/施設}の{名称/屋号}::") + mark(shop, "premises_name"),
        dice.say("#{営業所/施設}の所在地::") + address("premises_address"),
        f"#有効期間::{period}" if dice.chance(0.7) else f"#有効期限::{end}",
    ]
    dice.shuffle(items)
    body = [
        *items,
        "#許可の条件::" + ("\n".join(mark(text, "conditions") for text in conditions) or "なし"),
    ]
    lines += signature + body if dice.chance(0.6) else body + signature
    lines.append("この処分に不服があるときは、知った日の翌日から3か月以内に審査請求ができます。")
    return parse(f"synthetic-{seed}", style.finish("\n".join(lines)))
