"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Model = Annotated[str, Argument(help="An installed model package, or a model's folder.")]
Paths = Annotated[list[Path], Argument(help="PDF, DOCX, HTML, text or JSONL files, or folders.")]
GpuId = Annotated[int, Option(help="The GPU to use, or -1 for the CPU.")]
Lang = Annotated[str, Option(help="The documents' language, such as ja or en.")]
Documents = Annotated[
    Path | None, Option(help="The folder of the files that a sheet names. Default: the sheet's.")
]
CorpusFolder = Annotated[Path, Argument(help="The corpus folder.")]
