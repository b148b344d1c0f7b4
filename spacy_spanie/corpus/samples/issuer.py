"""A made-up buyer on a day: the slots that all of its documents share."""

import datetime as dt

from .markup import Dice, Writer
from .names import name_writer
from .style import Style

# Each sort of buyer has a list of signers. Here are its name, and how common it is.
BODIES = {
    "national": ("<office>", 8),
    "ministry": ("<ministry>", 5),
    "corporation": ("<corporation>", 2),
    "local": ("<municipality>", 3),
    "prefecture": ("<prefecture>", 3),
}
UNIT_BODIES = {
    "ministry": "<body>{/<bureau>/<bureau>}",
    "local": "<body>{/役所}",
    "prefecture": "<body>{/庁/<region>{建設/土木/農林}事務所}",
}
HOURS = (9, 10, 10, 11, 12, 13, 14, 14, 15, 16, 17)


def issuer_writer(dice: Dice, style: Style, today: dt.date) -> Writer:
    def day(least: int, most: int) -> dt.date:
        return today + dt.timedelta(dice.randint(least, most))

    (sort,) = dice.choices(list(BODIES), [weight for _, weight in BODIES.values()])
    write = name_writer(dice).given(year="".join(style.year(today).split()))
    write = write.given(body=write(BODIES[sort][0]))
    return write.given(
        signer=write(f"<signer_{sort}>"),
        signatory=write("<person>"),
        unit_body=write(UNIT_BODIES.get(sort, "<body>")),
        subject=write("<title>"),
        postcode=write("〒{//// }") + f"{dice.digits(3)}-{dice.digits(4)}",
        location=write("{<prefecture>/<prefecture>/}<street>"),
        address_keys="",
        unit_keys="inquiry_contact",
        phone=style.phone,
        today=style.date(today, weekday=dice.chance(0.05)),
        past=lambda: style.date(day(-5000, -90), weekday=False),
        recent=lambda: style.date(day(-60, -2), weekday=False),
        soon=lambda: style.date(day(1, 30)),
        soon_moment=lambda: style.moment(day(1, 30), HOURS),
        midway=lambda: style.date(day(60, 120)),
    )
