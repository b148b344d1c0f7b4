"""The benchmarks' question-answering model, which the papers' table rests on."""

from random import Random

import pytest
import torch

from benchmarks.question_answering import QuestionAnswering
from spacy_spanie.model.context import configure_bilstm
from spacy_spanie.model.encoder import transformer_of

from . import toy


@pytest.mark.parametrize(("asks_again", "n_found"), [(False, 1), (True, 2)])
def test_only_asking_again_finds_a_second_span(encoder, asks_again, n_found):
    torch.manual_seed(0)
    nlp, record, rng = toy.pipeline(encoder), toy.notice(0, 0), Random(0)
    (example,) = toy.examples(nlp, [record])
    nlp.initialize(lambda: [example])
    pipe = nlp.get_pipe("spanie_ner")
    transformer_of(pipe.model.get_ref("encoder")).tokenizer.mask_token = "<unk>"
    model = QuestionAnswering(pipe, configure_bilstm(16, memory=16), asks_again)
    index, optimizer = pipe.labels.index("phone"), torch.optim.Adam(model.parameters(), 0.01)
    pieces = model.pieces(example.x, record.mentions)
    for _ in range(150):
        model.loss(model.fields[index], pieces, record.mentions, rng).backward()
        optimizer.step()
        optimizer.zero_grad()
    phones = [mention for mention in record.mentions if mention.key == "phone"]
    assert model.answer(example.x, slice(index, index + 1)) == phones[:n_found]
