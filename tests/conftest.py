import os
import shutil
import string

import pytest
import torch
from hypothesis import settings
from spacy.util import fix_random_seed
from thinc.api import Adam, warmup_linear
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from spacy_spanie import Extractor
from spacy_spanie.corpus.convert import write_corpus
from spacy_spanie.corpus.samples.files import write_pdf
from spacy_spanie.schema import Schema

from . import toy

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

CHARACTERS = sorted(
    set("".join(toy.notice(seed).text for seed in range(30)) + string.printable)
    - set(string.whitespace)
)


def save_bert(folder, vocab_size):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=vocab_size, num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A tiny random BERT with a SentencePiece vocabulary, like the default encoder's."""
    folder = tmp_path_factory.mktemp("encoder")
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    pieces = [*special, "▁", "…", "¶", *CHARACTERS, "привет", "入札", "購入", "令和"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", None, [("<s>", 0), ("</s>", 2)]
    )
    names = dict(zip(["bos_token", "pad_token", "eos_token", "unk_token"], special, strict=True))
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, model_max_length=512, **names
    ).save_pretrained(folder)
    save_bert(folder, len(pieces))
    return folder


@pytest.fixture(scope="session")
def xlnet(tmp_path_factory):
    """A tiny random XLNet, with XLNet's own tokenizer, whose special tokens come last."""
    from transformers import XLNetConfig, XLNetModel, XLNetTokenizer

    folder = tmp_path_factory.mktemp("xlnet")
    pieces = ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>", "▁", *CHARACTERS]
    tokenizer = XLNetTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    tokenizer.save_pretrained(folder)
    sizes = {"d_model": 16, "d_inner": 16, "n_head": 2, "n_layer": 2}
    XLNetModel(XLNetConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def mecab_encoder(tmp_path_factory):
    from transformers import BertJapaneseTokenizer

    folder = tmp_path_factory.mktemp("mecab")
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *CHARACTERS,
        *(f"##{c}" for c in CHARACTERS),
    ]
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n", "utf-8")
    mecab = {"word_tokenizer_type": "mecab", "mecab_kwargs": {"mecab_dic": "unidic_lite"}}
    BertJapaneseTokenizer(str(folder / "vocab.txt"), model_max_length=512, **mecab).save_pretrained(
        folder
    )
    save_bert(folder, len(pieces))
    return folder


@pytest.fixture(scope="session")
def schema_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("schema") / "schema.yml"
    path.write_text(toy.SCHEMA, "utf-8")
    return path


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, schema_file):
    folder = tmp_path_factory.mktemp("corpus")
    splits = {"train": [toy.notice(seed) for seed in range(3)], "dev": [toy.notice(9)]}
    write_corpus(splits, Schema.load(schema_file), "ja", folder)
    return folder


@pytest.fixture(scope="session")
def model(tmp_path_factory, encoder, schema_file):
    """The folder of a trained and compiled model of the toy task."""
    fix_random_seed(0)
    nlp = toy.pipeline(encoder)
    nlp.config["initialize"]["components"]["spanie_ner"] = {"fields": str(schema_file)}
    train = toy.examples(nlp, (toy.notice(seed, seed % 4) for seed in range(60)))
    nlp.initialize(lambda: train)
    optimizer = Adam(warmup_linear(0.015, 10, 300), use_averages=False)
    for example in train * 5:
        nlp.update([example], sgd=optimizer, drop=0.1)
        optimizer.step_schedules()
    nlp.get_pipe("spanie_ner").compile()
    folder = tmp_path_factory.mktemp("model")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def extractor(model):
    return Extractor(model)


@pytest.fixture(scope="session")
def nlp(extractor):
    return extractor.nlp


@pytest.fixture(scope="session")
def pdf(tmp_path_factory):
    """Two pages, with the answers on the second."""
    path = tmp_path_factory.mktemp("pdf") / "notice.pdf"
    write_pdf(toy.notice(100, 16).text, path)
    return path


@pytest.fixture
def spanie(monkeypatch, capsys):
    """Run the command in this process. Gives its exit code, output and error output."""
    from spacy_spanie.cli.app import main

    def run(*args):
        monkeypatch.setattr("sys.argv", ["spanie", *map(str, args)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def page():
    """A page in Chromium. Fails the test on a script error or a request to another machine."""
    from playwright.sync_api import sync_playwright

    browser_path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not browser_path:
        pytest.skip("needs Chromium on PATH, or named in CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path, args=["--disable-quic"])
        page, faults = browser.new_page(viewport={"width": 1100, "height": 420}), []
        page.set_default_timeout(15_000)
        page.on("pageerror", faults.append)
        local = ("file:", "data:", "http://127.0.0.1:")
        page.on(
            "request", lambda request: request.url.startswith(local) or faults.append(request.url)
        )
        yield page
        browser.close()
    assert faults == []
