"""Training a config on a converted corpus, then readying the best model for extraction."""

import io
import sys
from functools import partial
from pathlib import Path
from typing import Any

from spacy.cli._util import show_validation_error
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST
from spacy.training.loop import train as run_training
from spacy.util import fix_random_seed, load_model_from_config
from thinc.api import Adam, Config, require_cpu

from ..corpus.reader import create_reader, example_of, split_extras
from ..errors import SpanieError
from ..extraction.loading import load_pipeline, use_gpu
from ..model.architecture import shim_of
from ..model.encoder import STRIDED
from ..pipeline.component import SpanieNer
from ..pipeline.fields import field_pipe
from .calibrating import across_folds, calibrate_on, on_dev, write_held_out
from .carry import carry_encoder, carry_heads
from .evaluate import HELD_OUT
from .plan import last_round, plan_training
from .progress import showing_progress
from .quantizing import prefer_int8

LAST_ROUND = 0.35  # of the steps
CALIBRATION = ("calibration", "value_calibration")


def train(
    config: Path,
    corpus: Path,
    output: Path,
    gpu_id: int,
    overrides: dict[str, Any],
    overlay: Path | None = None,
    *,
    start_from: str | None = None,
    progress: Path | None = None,
) -> None:
    """Leave `output`/model-best. With `start_from`, that model's config is used."""
    use_gpu(gpu_id)
    earlier = load_pipeline(start_from) if start_from else None
    if gpu_id >= 0:
        overrides = {"system.gpu_allocator": "pytorch"} | overrides
    with show_validation_error(config, hint_fill=False):
        plan = plan_training(earlier.config if earlier else config, corpus, overrides, overlay)
        nlp = _initialize(plan, earlier, gpu_id)
    pipe, has_dev = _spanie_ner(nlp), plan["paths"]["dev"] is not None
    if not (has_dev or earlier or shim_of(pipe.model).parts.folds):
        raise SpanieError(
            f"Missing: {corpus / 'dev.spacy'}. Only a config with `folds` can do without it."
        )
    if shim_of(pipe.model).parts.folds and plan["corpora"]["train"].get("augmented"):
        raise SpanieError("With `folds`, set `augmented` to 0: a variant would give a fold away.")
    output.mkdir(parents=True, exist_ok=True)
    (output / HELD_OUT).unlink(missing_ok=True)
    if has_dev:
        with showing_progress(nlp.config["training"]["max_steps"], progress) as pipe.on_step:
            run_training(nlp, output, use_gpu=gpu_id, stdout=sys.stdout)
        _leave_gpu(gpu_id)
        extra = plan["paths"].get("extra")
        finish(output / DIR_MODEL_BEST, Path(plan["paths"]["dev"]), extra and Path(extra))
    else:
        _cross_validate(nlp, earlier, output, gpu_id, progress)
        if _leave_gpu(gpu_id):
            nlp = load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
        _compile(_spanie_ner(nlp))
        _save(nlp, output / DIR_MODEL_BEST)
    print(f"Saved {output / DIR_MODEL_BEST}")


def finish(model: Path, dev: Path, extra: Path | None = None, *, int8: bool | None = None) -> None:
    """Compile the model for ONNX Runtime and calibrate its scores, in place.

    Calibration takes `dev`, and the `extra` documents that training held out. Unless `int8` is
    given, `dev` decides it.
    """
    nlp = load_pipeline(model)
    pipe = _spanie_ner(nlp)
    _compile(pipe, bool(int8))
    later = nlp.pipe_names[nlp.pipe_names.index(pipe.name) :]
    pipes_before = partial(nlp, disable=later)
    if not (trials := on_dev(pipe, create_reader(dev)(nlp), pipes_before)):
        raise SpanieError(f"{dev} holds no documents.")
    trials = prefer_int8(pipe, trials) if int8 is None else trials
    others = [example_of(record, nlp) for record in split_extras(extra)[1]] if extra else []
    calibrate_on(pipe, trials, on_dev(pipe, others, pipes_before))
    _save(nlp, model)


def _spanie_ner(nlp: Language) -> SpanieNer:
    if not isinstance(pipe := field_pipe(nlp), SpanieNer):
        raise SpanieError("The pipeline has no `spanie_ner` pipe, so there is nothing to train.")
    return pipe


def _initialize(config: Config, earlier: Language | None, gpu_id: int) -> Language:
    if earlier is None:
        return init_nlp(config, use_gpu=gpu_id)
    old = _spanie_ner(earlier)
    if len(earlier.component_names) > 1:
        raise SpanieError("To go on from a pipeline of several pipes, `source` them in a config.")
    nlp = load_model_from_config(config, auto_fill=True)
    fix_random_seed(nlp.config.interpolate()["training"]["seed"])
    carry_encoder(old, pipe := _spanie_ner(nlp))
    # Without an optimizer, it would build one from a config whose references are not filled in.
    nlp.initialize(lambda: create_reader(Path(config["paths"]["train"]))(nlp), sgd=Adam())
    carry_heads(old, pipe)
    return nlp


def _cross_validate(
    nlp: Language, earlier: Language | None, output: Path, gpu_id: int, progress: Path | None
) -> None:
    """Train and score the folds. Where documents are few, every member then learns them all."""
    pipe, planned = _spanie_ner(nlp), nlp.config
    parts, steps = shim_of(pipe.model).parts, planned["training"]["max_steps"]
    examples = list(create_reader(Path(planned["paths"]["train"]))(nlp))
    is_few = parts.folds and len(examples) <= parts.fold_size * parts.members
    last_steps = round(LAST_ROUND * steps) * is_few
    with showing_progress(steps + last_steps, progress) as pipe.on_step:
        run_training(nlp, use_gpu=gpu_id, stdout=io.StringIO())
        trials = across_folds(pipe, examples)
        if last_steps:
            pipe.cfg["folds"] = dict.fromkeys(pipe.cfg["folds"])
            nlp.config = last_round(planned, last_steps)
            run_training(nlp, use_gpu=gpu_id, stdout=io.StringIO())
            nlp.config = planned
    if trials:
        calibrate_on(pipe, trials)
        write_held_out(pipe, trials, output / HELD_OUT)
    elif earlier:  # its calibration is the best that is known
        pipe.cfg |= {name: _spanie_ner(earlier).cfg[name] for name in CALIBRATION}


def _leave_gpu(gpu_id: int) -> bool:
    """Whether one was in use."""
    return gpu_id >= 0 and require_cpu()


def _compile(pipe: SpanieNer, int8: bool = False) -> None:
    if pipe.model.get_ref("encoder").name == STRIDED:
        pipe.compile(int8=int8)


def _save(nlp: Language, folder: Path) -> None:
    # `nlp.resume_training()` builds the optimizer without filling in references such as max_steps.
    nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
    nlp.to_disk(folder)
