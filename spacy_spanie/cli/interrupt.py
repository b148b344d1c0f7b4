"""Ctrl-C in a command that runs a batch."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from typer import Exit, echo

if TYPE_CHECKING:
    from ..extraction.extractor import Extractor

INTERRUPTED = 130
GRACE_SECONDS = 0.5


@contextmanager
def stopping_at_once(extractor: Extractor, output: Path | None) -> Iterator[None]:
    from ..pipeline.threads import wait_for_abandoned

    try:
        yield
    except KeyboardInterrupt:
        extractor.sandbox.interrupt()
        advice = " The finished documents are kept: run the same command to go on."
        echo(f"Interrupted.{advice if output else ''}", err=True)
        if not wait_for_abandoned(GRACE_SECONDS):
            # A thread cannot be stopped inside the model, and Python would wait for it.
            sys.stdout.flush()
            os._exit(INTERRUPTED)
        raise Exit(INTERRUPTED) from None
