"""How far training has come: a bar on a terminal, a line now and then elsewhere, and a file."""

import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

LINE_SECONDS = 15
FILE_SECONDS = 1
RECENT_STEPS = 200  # that the time left is judged by: the first pass is slower than the others


@contextmanager
def showing_progress(steps: int, file: Path | None) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each step. Without a number of `steps`, it does nothing."""
    is_shown = sys.stderr.isatty()
    columns = TextColumn("Training"), BarColumn(), TaskProgressColumn(), "{task.description}"
    bar = Progress(*columns, console=Console(stderr=True), disable=not (is_shown and steps))
    task = bar.add_task("", total=steps)
    times = deque([time.monotonic()], maxlen=RECENT_STEPS)
    done, last_line, last_file = 0, times[0], 0.0

    def advance() -> None:
        nonlocal done, last_line, last_file
        times.append(now := time.monotonic())
        done = min(done + 1, steps)
        seconds = round((steps - done) * (now - times[0]) / (len(times) - 1))
        left = f"{seconds // 60}:{seconds % 60:02} left"
        bar.update(task, completed=done, description=left)
        if not is_shown and now - last_line >= LINE_SECONDS:
            print(f"Training: {done / steps:.0%}, {left}", file=sys.stderr, flush=True)
            last_line = now
        if file and (now - last_file >= FILE_SECONDS or done == steps):
            draft = file.with_name(f".{file.name}.draft")
            draft.write_text(json.dumps({"step": done, "steps": steps, "seconds_left": seconds}))
            draft.replace(file)
            last_file = now

    with bar:
        yield advance if steps else lambda: None
