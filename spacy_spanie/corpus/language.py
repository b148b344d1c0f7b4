"""Guessing the language of some documents, by their script and their commonest words."""

import re
import runpy
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

SAMPLE = 5000  # characters of each text
# spaCy tokenizes these languages only with libraries that are not among this package's needs.
NO_TOKENIZER = ("ko", "th", "vi")
MULTILINGUAL = "xx"


def guess_language(texts: list[str]) -> str:
    """A spaCy language code. Forms have few common words, so another must clearly beat English."""
    samples = [text[:SAMPLE].lower() for text in texts]
    whole = "".join(samples)
    kana, han = re.findall("[ぁ-ヺｦ-ﾝ]", whole), "".join(re.findall("[\u4e00-\u9fff]", whole))
    n_letters = sum(map(str.isalpha, whole))
    if 4 * (len(kana) + len(han)) > n_letters:
        is_japanese = 20 * len(kana) > len(han) or han.encode("cp932", "replace").count(b"?") == 0
        return "ja" if is_japanese else "zh"
    words = Counter(word for text in samples for word in set(re.findall(r"[^\W\d_]{2,}", text)))
    lists = {code: words.keys() & stop_words for code, stop_words in _stop_words().items()}
    shared = Counter(word for found in lists.values() for word in found)
    scores = {
        code: sum(words[w] / shared[w] ** 0.5 for w in found) for code, found in lists.items()
    }
    best = max(scores, key=scores.__getitem__)
    if scores[best] <= 1.5 * scores["en"] or len(lists[best]) < 3:
        return "en" if 2 * len(re.findall("[a-z]", whole)) >= n_letters else MULTILINGUAL
    return MULTILINGUAL if best in NO_TOKENIZER else best


def _stop_words() -> dict[str, set[str]]:
    """spaCy's lists, without importing its seventy languages."""
    spec = find_spec("spacy")
    assert spec and spec.origin
    files = sorted(Path(spec.origin).parent.glob("lang/*/stop_words.py"))
    return {file.parent.name: set(runpy.run_path(str(file))["STOP_WORDS"]) for file in files}
