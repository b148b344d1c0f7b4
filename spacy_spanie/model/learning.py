"""A forward and a backward pass, in which the members can work side by side."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from thinc.api import torch2xp, xp2torch
from torch import Tensor

from ..excerpt import Excerpt
from .architecture import SpanIE, network_of, shim_of
from .head import Gold


class Lesson(NamedTuple):
    passage: Excerpt
    inputs: dict[str, np.ndarray]  # from `Parts.inputs`
    gold: Gold
    fold: int | None  # the member that it is kept from


def learn(model: SpanIE, lessons: list[Lesson], drop: float, map_members: Callable = map) -> float:
    """Add the lessons' gradients to the model's. Returns the members' mean loss."""
    shim, network, encoder = shim_of(model), network_of(model).train(), model.get_ref("encoder")
    encoded, backprop_encoder = encoder.begin_update([lesson.passage for lesson in lessons])
    is_frozen = encoder.attrs.get("frozen", False)

    def teach(index: int) -> tuple[float, dict[int, Tensor]]:
        """One member's loss, and the vectors that it took, which hold their gradients."""
        vectors = {
            i: xp2torch(encoded[i], requires_grad=not is_frozen, device=shim.device)
            for i, lesson in enumerate(lessons)
            if len(lesson.passage) and lesson.fold != index
        }
        if not vectors:
            return 0.0, {}
        member, own = network.members[index], [lessons[i] for i in vectors]
        member.dropout.rate = drop
        inputs = _end_to_end(own, shim.device)
        scores = member(torch.cat(list(vectors.values())), **inputs)
        edges = pairwise(np.cumsum([0, *map(len, vectors.values())]).tolist())
        losses = [member.loss(scores, x.gold, slice(*e)) for x, e in zip(own, edges, strict=True)]
        loss = torch.stack(losses).sum() / (shim.parts.members - shim.parts.folds)
        loss.backward()
        return loss.item(), vectors

    results = list(map_members(teach, range(shim.parts.members)))
    if not is_frozen:
        gradients = [encoder.ops.xp.zeros_like(vectors) for vectors in encoded]
        for _, taken in results:
            for i, vectors in taken.items():
                gradients[i] += torch2xp(vectors.grad)
        backprop_encoder(gradients)
    return sum(loss for loss, _ in results)


def _end_to_end(lessons: list[Lesson], device: torch.device) -> dict[str, Any]:
    lengths = [len(lesson.passage) for lesson in lessons]
    arrays = {name: np.concatenate([x.inputs[name] for x in lessons]) for name in lessons[0].inputs}
    arrays["sentences"] += np.repeat(np.cumsum([0, *lengths[:-1]]), lengths)
    tensors = {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
    return tensors | {"lengths": lengths if len(lessons) > 1 else None}
