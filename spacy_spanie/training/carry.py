"""Starting a pipe from a trained one, whose fields may differ."""

import torch
from torch import Tensor

from ..model.architecture import network_of
from ..pipeline.component import SpanieNer
from ..pipeline.screen import BoilerplateScreen
from ..pipeline.spellings import Spellings
from ..schema import Schema


def carry_encoder(old: SpanieNer, new: SpanieNer) -> None:
    """Before `new` is initialized, so that it downloads nothing and keeps the earlier folds."""
    new.model.get_ref("encoder").from_bytes(old.model.get_ref("encoder").to_bytes())
    new.cfg["folds"] = dict(old.cfg["folds"])
    new.clauses.start_from(old.clauses)


def carry_heads(old: SpanieNer, new: SpanieNer) -> None:
    """After `new` is initialized. A field or a choice that `old` lacks starts afresh."""
    earlier = network_of(old.model).state_dict()
    network = network_of(new.model)
    with torch.no_grad():
        for name, tensor in network.state_dict().items():
            part, setting = name.split(".")[2], name.split(".")[-1]
            if name not in earlier:
                continue
            if part == "choices":
                _copy_rows(earlier[name], _choices(old.schema), tensor, _choices(new.schema))
            elif part == "keywords":
                _copy_rows(earlier[name].T, _choices(old.schema), tensor.T, _choices(new.schema))
            elif part == "cues":
                _copy_rows(earlier[name].T, list(old.labels), tensor.T, list(new.labels))
            elif part not in network.heads or setting == "transitions" or old.labels == new.labels:
                if tensor.shape == earlier[name].shape:
                    tensor.copy_(earlier[name])
            elif not (part == "tagger" and network.scheme.shared):  # its tags are not by field
                _copy_rows(earlier[name], list(old.labels), tensor, list(new.labels))
    # This screen has seen more boilerplate than a few corrections hold.
    if isinstance(new.screen, BoilerplateScreen) and set(new.labels) <= set(old.labels):
        new.screen.arrays = old.screen.arrays
    for key in old.spellings.keys() & set(new.labels):
        own = new.spellings.get(key, Spellings())
        new.spellings[key] = own.over(old.spellings[key])


def _choices(schema: Schema) -> list[str]:
    return [f"{field.key}:{choice}" for field in schema.fields for choice in field.choices]


def _copy_rows(source: Tensor, sources: list[str], target: Tensor, targets: list[str]) -> None:
    """A head's weights lie field by field, or choice by choice."""
    for name in set(sources) & set(targets):
        rows = source.unflatten(0, (len(sources), -1))[sources.index(name)]
        target.unflatten(0, (len(targets), -1))[targets.index(name)] = rows
