"""A synthetic task that a tiny model learns in seconds."""

from random import Random

import spacy
from spacy.training import Example

from spacy_spanie.corpus.samples.markup import mark, parse

SCHEMA = """
fields:
  - {key: title, label: 件名}
  - {key: start, type: date, group: period}
  - {key: end, type: date, group: period}
  - {key: address}
  - {key: prefecture}
  - {key: phone, type: phone}
  - {key: absent}
"""
BOILERPLATE = (
    "参加資格のない者がした入札は無効とする。\n契約保証金は免除する。\n詳細は説明書による。\n"
)
TITLES = ["電気の購入", "庁舎の清掃", "空調の点検", "用紙の購入", "道路の補修"]
TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "spacy_spanie.JapaneseTokenizer.v1"}}}


def notice(seed, boilerplate=2):
    rng = Random(seed)
    start = mark(f"令和{rng.randint(2, 4)}年{rng.randint(1, 12)}月{rng.randint(1, 28)}日", "start")
    end = mark(f"令和{rng.randint(5, 7)}年{rng.randint(1, 12)}月{rng.randint(1, 28)}日", "end")
    place = (
        mark(rng.choice(["東京都", "大阪府", "千葉県"]), "prefecture")
        + f"中央{rng.randint(1, 9)}番地"
    )
    phones = [
        mark(f"03-{rng.randint(1000, 9999)}-{rng.randint(1000, 9999)}", "phone") for _ in "ab"
    ]
    return parse(
        f"toy-{seed}",
        f"{BOILERPLATE * boilerplate}件名 {mark(rng.choice(TITLES), 'title')}\n"
        f"期間 {start}から{end}まで\n場所 {mark(place, 'address')}\n{BOILERPLATE}"
        f"電話 {phones[0]} FAX {phones[1]}\n",
    )


def examples(nlp, records):
    made = []
    for record in records:
        reference = nlp.make_doc(record.text)
        record.annotate(reference)
        made.append(Example(nlp.make_doc(record.text), reference))
    return made


def pipeline(encoder, model=None, tokenizer=TOKENIZER, strided=None, **settings):
    nlp = spacy.blank("ja", config=tokenizer)
    strided = {"name": str(encoder), "get_spans": {"window": 32, "stride": 24}} | (strided or {})
    model = {
        "encoder": strided,
        "members": 2,
        "context": {"hidden_width": 32},
        "features": {"rows": 512},
    } | (model or {})
    nlp.add_pipe("spanie_ner", config={"model": model, **settings})
    return nlp
