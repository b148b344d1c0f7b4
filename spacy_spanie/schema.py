"""The fields that a model extracts."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self, get_args

import yaml
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from .errors import SpanieError
from .text import decode, fold, heading_key

FieldType = Literal[
    "text", "year", "date", "datetime", "phone", "money", "number", "percent", "duration", "choice"
]
DateOrder = Literal["DMY", "MDY"]
FIELD_TYPES: tuple[str, ...] = get_args(FieldType)
BUNDLED = Path(__file__).parent / "schemas"


def key_for(label: str) -> str:
    """A key in snake case: Revenue/Profit Sharing becomes revenue_profit_sharing."""
    return "_".join(re.findall(r"[^\W_]+", fold(label).lower())) or label


@with_config(ConfigDict(extra="forbid", coerce_numbers_to_str=True))
@dataclass(frozen=True)
class Field:
    """One thing to extract. `label` is its name in label files and for readers."""

    key: str
    label: str = ""
    type: FieldType = "text"
    group: str | None = None
    description: str = ""
    wraps: bool = True  # spans with only whitespace between them are one value
    many: bool = True  # False: one value a document
    required: bool = False  # a blank is flagged
    not_before: str | None = None  # a date before that field's is flagged
    choices: tuple[str, ...] = ()  # the values of a `choice` field
    off_topic: str | None = None  # the choice that leaves a document's other fields blank
    scale: tuple[str, ...] = ()  # a `text` field's values, the highest first


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Schema:
    """Fields in output order. The other settings settle spellings that could mean two things."""

    fields: tuple[Field, ...]
    date_order: DateOrder | None = None  # for 03/04/2020
    decimal_mark: Literal[".", ","] | None = None  # for 1.250
    currency: str | None = None  # an ISO code, for a bare $ and for amounts without a sign

    def __post_init__(self) -> None:
        if not self.fields:
            raise SpanieError("A schema needs at least one field.")
        names = [*self.keys, *self.groups]
        for name in names:
            if not name.strip():
                raise SpanieError("A field's key or group is blank. Give it a name.")
            if names.count(name) > 1:
                raise SpanieError(f"{name!r} names two fields or groups. Rename one.")
        if self.currency and not re.fullmatch("[A-Z]{3}", self.currency):
            raise SpanieError(f"The currency {self.currency!r} is no ISO code, such as USD.")
        dated = {field.key for field in self.fields if field.type in ("date", "datetime")}
        for field in self.fields:
            if (field.type == "choice") != bool(field.choices):
                raise SpanieError(f"{field.key!r} needs both `type: choice` and `choices`.")
            if len(set(field.choices)) < len(field.choices):
                raise SpanieError(f"{field.key!r} lists a choice twice. Remove one.")
            if field.off_topic not in (None, *field.choices):
                raise SpanieError(f"The `off_topic` of {field.key!r} must be one of its `choices`.")
            if field.scale and (field.type != "text" or not all(map(str.strip, field.scale))):
                raise SpanieError(f"The `scale` of {field.key!r} needs `type: text` and no blanks.")
            if field.not_before and not {field.key, field.not_before} <= dated:
                raise SpanieError(
                    f"`not_before` compares dates, so {field.key!r} and {field.not_before!r} "
                    "must both be fields of type date or datetime."
                )

    @property
    def keys(self) -> list[str]:
        return [field.key for field in self.fields]

    @property
    def groups(self) -> dict[str, list[str]]:
        """Each group's name with the keys of its fields."""
        groups: dict[str, list[str]] = {}
        for field in self.fields:
            if field.group is not None:
                groups.setdefault(field.group, []).append(field.key)
        return groups

    def find(self, name: str) -> Field | None:
        """The field with this key or label, whatever its case, width and spacing."""
        wanted = heading_key(name)
        exact = (field for field in self.fields if field.key == name)
        alike = (
            field
            for field in self.fields
            if wanted and wanted in (heading_key(field.key), heading_key(field.label))
        )
        return next(exact, None) or next(alike, None)

    def without(self, keys: Container[str]) -> Self:
        """The other fields, with no checks against these."""
        kept = (
            replace(field, not_before=None) if field.not_before in keys else field
            for field in self.fields
            if field.key not in keys
        )
        return replace(self, fields=tuple(kept))

    def to_dict(self) -> dict[str, Any]:
        return TypeAdapter(Schema).dump_python(self, mode="json")

    def save(self, path: Path) -> None:
        """Write YAML, without the settings that are at their defaults."""
        settings = TypeAdapter(Schema).dump_python(self, mode="json", exclude_defaults=True)
        path.write_text(yaml.safe_dump(settings, allow_unicode=True, sort_keys=False), "utf-8")

    @classmethod
    def from_dict(cls, data: object) -> Self:
        try:
            return TypeAdapter(cls).validate_python(data)
        except ValidationError as error:
            problems = (
                f"{'.'.join(map(str, problem['loc'])) or 'schema'}: {problem['msg']}"
                for problem in error.errors()
            )
            raise SpanieError("; ".join(problems)) from None

    @classmethod
    def from_keys(cls, keys: Iterable[str]) -> Self:
        return cls(tuple(Field(key) for key in keys))

    @classmethod
    def load(cls, source: str | Path) -> Self:
        """Read a YAML or JSON file, or a bundled schema by name, such as `bidding`."""
        path = Path(source)
        if re.fullmatch(r"\w+", str(source)) and not path.is_file():
            path = BUNDLED / f"{source}.yml"
        if not path.is_file():
            names = ", ".join(sorted(file.stem for file in BUNDLED.glob("*.yml")))
            raise SpanieError(f"No schema at {source}. Give a YAML file, or one of: {names}.")
        try:
            return cls.from_dict(yaml.safe_load(decode(path.read_bytes())))
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise SpanieError(f"{path} is not a valid schema: {error}") from None
