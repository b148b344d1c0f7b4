"""Shrinking a multilingual vocabulary to the scripts of the training text."""

import json
import unicodedata
from collections import Counter
from functools import cache

import torch
from spacy_transformers import TransformerModel
from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerFast

from ..errors import SpanieError

MIN_SCRIPT_SHARE = 0.001
WORD_START = "▁"


def choose_pieces(pieces: list[tuple[str, float]], text: str, per_script: int) -> list[int]:
    """Every single character, and the likeliest pieces of each script that `text` uses.

    With every character kept, no text becomes unknown that was known before.
    """
    shares = Counter(map(_script, text))
    room = {script: per_script for script, n in shares.items() if n >= MIN_SCRIPT_SHARE * len(text)}
    kept = []
    for i in sorted(range(len(pieces)), key=lambda i: -pieces[i][1]):
        piece = pieces[i][0]
        script = _script(piece.removeprefix(WORD_START)[:1] or WORD_START)
        if len(piece) == 1:
            kept.append(i)
        elif room.get(script, 0) > 0:
            room[script] -= 1
            kept.append(i)
    return kept


def prune_vocabulary(transformer: TransformerModel, texts: list[str], per_script: int) -> None:
    """Replace a SentencePiece tokenizer and its embeddings with the chosen pieces."""
    old = transformer.tokenizer
    spec = json.loads(old.backend_tokenizer.to_str()) if old.is_fast else None
    if spec is None or spec["model"]["type"] != "Unigram":
        raise SpanieError(
            "Only a SentencePiece (Unigram) vocabulary can be pruned. "
            "Set the encoder's `pieces_per_script` to 0."
        )
    pieces = spec["model"]["vocab"]
    special = {token["id"] for token in spec["added_tokens"]} & set(range(len(pieces)))
    kept = sorted(special.union(choose_pieces(pieces, "".join(texts), per_script)))
    new_id = {old_id: i for i, old_id in enumerate(kept)}
    spec["model"]["vocab"] = [pieces[i] for i in kept]
    spec["model"]["unk_id"] = new_id[spec["model"]["unk_id"]]
    spec["added_tokens"] = [
        token | {"id": new_id[token["id"]]}
        for token in spec["added_tokens"]
        if token["id"] in special
    ]
    for token in spec["post_processor"]["special_tokens"].values():
        token["ids"] = [new_id[i] for i in token["ids"]]
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(spec)),
        model_max_length=old.model_max_length,
        **old.special_tokens_map,
    )
    transformer._get_shim()._hfmodel.tokenizer = tokenizer
    module = transformer.transformer
    weights = module.get_input_embeddings().weight[kept].detach()
    module.set_input_embeddings(torch.nn.Embedding.from_pretrained(weights, freeze=False))
    module.config.vocab_size = len(kept)


@cache
def _script(character: str) -> str:
    return unicodedata.name(character, "UNNAMED").split()[0] if character.isalpha() else "SYMBOL"
