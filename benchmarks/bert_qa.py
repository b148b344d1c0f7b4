"""BERT-QA, the paper's baseline: one pass over the whole text for each field."""

from typing import Any

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

WINDOW, OVERLAP, BATCH = 384, 128, 16


class BertQA:
    def __init__(self, name: str):
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForQuestionAnswering.from_pretrained(name)
        self.optimizer = torch.optim.Adam(self.model.parameters(), lr=5e-5)

    def windows(self, question: str, text: str) -> Any:
        return self.tokenizer(
            question,
            text,
            truncation="only_second",
            max_length=WINDOW,
            stride=OVERLAP,
            padding=True,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )

    @torch.no_grad()
    def answer(self, question: str, text: str) -> tuple[int, int] | None:
        """The character range of the best answer, unless no answer is likelier."""
        self.model.eval()
        windows = self.windows(question, text)
        best, place = 0.0, None
        for first in range(0, len(windows["input_ids"]), BATCH):
            output = self.model(**self._inputs(windows, slice(first, first + BATCH)))
            for row, (starts, ends) in enumerate(
                zip(output.start_logits, output.end_logits, strict=True), first
            ):
                in_text = torch.tensor([part == 1 for part in windows.sequence_ids(row)])
                pairs = starts[:, None] + ends - starts[0] - ends[0]
                pairs[~(in_text[:, None] & in_text).triu()] = -torch.inf
                if pairs.max() > best:
                    start, end = divmod(int(pairs.argmax()), len(ends))
                    offsets = windows["offset_mapping"][row]
                    best, place = float(pairs.max()), (int(offsets[start, 0]), int(offsets[end, 1]))
        return place

    def learn(self, question: str, text: str, answer: tuple[int, int], n_windows: int) -> None:
        """One training step on the text's first windows."""
        self.model.train()
        windows = self.windows(question, text)
        targets = []
        for row in range(min(n_windows, len(windows["input_ids"]))):
            ends = [windows.char_to_token(row, i, 1) for i in (answer[0], answer[1] - 1)]
            targets.append([0, 0] if None in ends else ends)
        starts, ends = torch.tensor(targets).T
        inputs = self._inputs(windows, slice(len(targets)))
        self.model(**inputs, start_positions=starts, end_positions=ends).loss.backward()
        self.optimizer.step()
        self.optimizer.zero_grad()

    def _inputs(self, windows: Any, rows: slice) -> dict[str, torch.Tensor]:
        return {name: windows[name][rows] for name in self.tokenizer.model_input_names}
