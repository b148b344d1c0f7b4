"""The ways in which one name is written: legal forms and common abbreviations."""

import re
from itertools import islice, product

from ..text import UNSPACED, fold, letters_and_digits

# Each group is one form. A spelling with a full stop is an abbreviation, which owns that stop.
LEGAL_FORMS = [
    group.split("|")
    for group in (
        "inc.|incorporated",
        "corp.|corporation",
        "co.|company",
        "ltd.|limited",
        "llc|limited liability company",
        "llp|limited liability partnership",
        "lp|limited partnership",
        "plc|public limited company",
        "pty.|proprietary",
        "pte.|pvt.|private",
        "sdn. bhd.|sendirian berhad|s b",
        "bhd.|berhad",
        "gmbh|gesellschaft mit beschränkter haftung",
        "ag|aktiengesellschaft",
        "kk|kabushiki kaisha",
        "sa|société anonyme|sociedad anónima",
        *("sarl", "sas", "spa", "srl", "bv", "nv", "ab", "asa", "oy", "kg"),
        "株式会社|(株)",
        "有限会社|(有)",
        "合同会社|(同)",
        "合資会社|(資)",
        "合名会社|(名)",
        "一般社団法人|(一社)",
        "一般財団法人|(一財)",
        "公益社団法人|(公社)",
        "公益財団法人|(公財)",
        "独立行政法人|(独)",
        "社会福祉法人|(福)",
        "学校法人|(学)",
        "医療法人|(医)",
        "特定非営利活動法人|npo法人|(特非)",
    )
]
ABBREVIATIONS = [
    group.split("|")
    for group in (
        "intl.|international",
        "bros.|brothers",
        "dept.|department",
        "univ.|university",
        "assn.|assoc.|association",
        "mfg.|manufacturing",
        "st.|street|saint",
        "ave.|avenue",
        "rd.|road",
        "blvd.|boulevard",
        "jr.|junior",
        "sr.|senior",
    )
]
MAX_VARIANTS = 32


def _pattern(groups: list[list[str]]) -> str:
    def spelt(form: str) -> str:
        if re.search(f"[{UNSPACED}]", form):
            return re.escape(form)
        words = re.findall(r"\w+", form)
        words = [r"\.?".join(word) if len(word) <= 4 else word for word in words]  # L.L.C
        return r"\b" + r"\W{1,2}".join(words) + r"\b"

    forms = sorted((form for group in groups for form in group), key=len, reverse=True)
    return "|".join(map(spelt, forms))


_GROUPS = {letters_and_digits(f): group for group in LEGAL_FORMS + ABBREVIATIONS for f in group}
_STOPPED = {word for group in _GROUPS.values() for word in re.findall(r"(\w+)\.", " ".join(group))}
_VARYING = re.compile(rf"((?:{_pattern(LEGAL_FORMS + ABBREVIATIONS)})\.?)", re.IGNORECASE)
_FORM = _pattern(LEGAL_FORMS)
_FORM_NEXT = re.compile(rf"[ ,]{{0,2}}(?:{_FORM})", re.IGNORECASE)
_OUTER_FORMS = re.compile(
    rf"^(?=[(n{UNSPACED}])(?:{_FORM})|(?:[\s,.&]{{0,4}}(?:{_FORM})){{1,3}}\.?$", re.IGNORECASE
)


def variants(name: str) -> list[str]:
    """The name in full, with each of its forms spelt in each way. The given one comes first."""
    pieces = _VARYING.split(fold(name))
    options = [
        [piece, *(_GROUPS.get(letters_and_digits(piece), ()) if i % 2 else ())]
        for i, piece in enumerate(pieces)
    ]
    return list(map("".join, islice(product(*options), MAX_VARIANTS)))


def bare_name(name: str) -> str:
    """The name without its legal form and its article."""
    return re.sub(r"(?i)^the\s+", "", _OUTER_FORMS.sub("", fold(name)).strip())


def has_form(name: str) -> bool:
    return bool(_OUTER_FORMS.search(fold(name)))


def starts_with_form(text: str) -> bool:
    return bool(_FORM_NEXT.match(fold(text)))


def owns_full_stop(text: str) -> bool:
    """Whether a full stop after this text would end an abbreviation, as in Inc. and L.P."""
    last = re.search(r"(\b[^\W\d]\.)?\b(\w+)$", text[-12:])
    return last is not None and (last[2].lower() in _STOPPED or bool(last[1] and len(last[2]) == 1))
