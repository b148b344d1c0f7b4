"""Building a trained model into a wheel."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import srsly
from spacy.cli.package import package as spacy_package

from .. import __version__
from ..errors import SpanieError


def build_wheel(model: Path, folder: Path, meta: dict[str, Any], metrics: Path | None) -> Path:
    """`meta` adds to the model's own: its name, licence, sources and so on."""
    if not (model / "meta.json").is_file():
        raise SpanieError(f"{model} is not a trained model. Train one first.")
    own: Any = srsly.read_json(model / "meta.json")
    meta = own | {"version": "0.1.0"} | meta
    meta["requirements"] = [f"spacy-spanie>={__version__}"]
    if (tokenizer := model / "tokenizer").is_file() and tokenizer.read_bytes().startswith(b'{"'):
        meta["requirements"] += [f"{k}=={v}" for k, v in json.loads(tokenizer.read_bytes()).items()]
    if metrics:
        splits: Any = srsly.read_json(metrics)
        meta["performance"] = {
            f"{split}_{name}": round(metric["score"], 4)
            for split, summary in splits.items()
            for name, metric in summary["overall"].items()
        }
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        srsly.write_json(work / "meta.json", meta)
        spacy_package(model, work, meta_path=work / "meta.json", create_sdist=False, silent=True)
        source = next(path for path in work.iterdir() if path.is_dir())
        _run("build", "--wheel", "--no-isolation", "--outdir", temporary, str(source))
        wheel = next(work.glob("*.whl"))
        return Path(shutil.copy(wheel, folder))


def install(wheel: Path) -> None:
    _run("pip", "install", "--no-deps", "--no-index", "--force-reinstall", str(wheel))


def _run(module: str, *args: str) -> None:
    command = [sys.executable, "-P", "-m", module, *args]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise SpanieError(f"`{module}` failed:\n{(result.stdout + result.stderr)[-2000:]}")
