"""The slots that phrases cannot fill by choosing from a list: random characters and figures."""

from .markup import Dice, Writer

KATAKANA = "アイウエオカキクケコサシスセソタチツテトナニネノハフマミメモラリルレロンーーガグジズダドバブパプ"
LATIN = "ABCDEFGHIKLMNOPRSTUV"
# The first level of JIS X 0208, for names that no list would hold.
COMMON_KANJI = bytes(
    b for r in range(0xB0, 0xCF) for c in range(0xA1, 0xFF) for b in (r, c)
).decode("euc_jp")


def name_writer(dice: Dice) -> Writer:
    def person() -> str:
        name = write("<surname>{ /　/}<given_name>")
        return dice.say("{ /　}").join("".join(name.split())) if dice.chance(0.2) else name

    def amount() -> str:
        yen = dice.randint(100, 9999) * 10 ** dice.randint(2, 5) + dice.choice([0, 0, 0, 999])
        return f"{{{yen:,}円/{yen:,}円/{yen:,} 円/金{{/ }}{yen:,}円/￥{yen:,}/{yen // 1000:,}千円}}"

    write = Writer(
        dice,
        kanji=lambda: dice.choice(COMMON_KANJI),
        katakana=lambda: "".join(dice.choices(KATAKANA, k=dice.randint(3, 8))),
        latin=lambda: "".join(dice.choices(LATIN, k=dice.randint(2, 6))),
        digit=lambda: str(dice.randint(1, 9)),
        small=lambda: str(dice.randint(1, 40)),
        person=person,
        amount=amount,
    )
    return write
