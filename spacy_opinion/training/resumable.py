"""`spacy train`, able to go on after an interruption."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.util import dict_to_dot, load_config, load_model

from ..files import atomic_path
from . import export

_STATE = "progress.json"
_REWARM_STEPS = 50
_TRAINING_SETTINGS = ("rate_factor", "bfloat16", "frozen_layers", "train_pieces", "dropout")


def warmup_decay(rate: float, warmup: float, steps: int, start: int = 0) -> Iterable[float]:
    """Up over the share `warmup` of `steps`, then down to zero. A run resumed at `start` warms
    up briefly again, because the optimiser's moments are not saved."""
    for step in count(start):
        rising = (step + 1) / max(warmup * steps, 1)
        rewarming = (step - start + 1) / _REWARM_STEPS if start else 1.0
        yield rate * min(rising, rewarming, 1.0) * max(1 - step / steps, 0.0)


def checkpoint(
    path: str | None, every: int, start: int = 0, recipe: str = ""
) -> Callable[[Language, dict[str, Any]], None]:
    """spaCy's own model-last is rewritten in place and deleted by the next run."""

    def save(nlp: Language, progress: dict[str, Any]) -> None:
        if path and progress["step"] and progress["step"] % every == 0:
            with atomic_path(Path(path)) as folder:
                nlp.to_disk(folder)
                state = {"step": start + progress["step"], "recipe": recipe}
                srsly.write_json(folder / _STATE, state)

    return save


def train(
    config_path: Path,
    output: Path,
    overrides: Mapping[str, Any],
    gpu_id: int,
    changes: Path | None = None,
    base: str = "",
) -> None:
    """Resume from `output`/checkpoint if it was made by the same config from the same files.
    `changes` is a config with only the settings that differ. `base` is a pipeline to go on
    from, in place of the pretrained encoder and new heads."""
    from spacy.cli._util import setup_gpu, show_validation_error
    from spacy.training import initialize, loop

    setup_gpu(gpu_id)
    if changes:
        overrides = {**dict_to_dot(load_config(changes)), **overrides}
    with show_validation_error(config_path):
        config = load_config(config_path, overrides=dict(overrides), interpolate=True)
    if base:
        _start_from(base, config, output / "base")
    folder, recipe = output / "checkpoint", _fingerprint(config)
    state: Any = srsly.read_json(folder / _STATE) if (folder / _STATE).exists() else {}
    start = state["step"] if state.get("recipe") == recipe else 0

    training = config["training"]
    training["before_update"].update(path=str(folder), start=start, recipe=recipe)
    training["optimizer"]["learn_rate"]["start"] = start
    training["max_steps"] = max(training["max_steps"] - start, 1)
    training["seed"] += start
    with show_validation_error(config_path, hint_fill=False):
        nlp = initialize.init_nlp(config, use_gpu=gpu_id)
    if start:
        print(f"Resuming from step {start}.")
        nlp.from_disk(folder, exclude=["config", "meta"])
    output.mkdir(parents=True, exist_ok=True)
    loop.train(nlp, output, use_gpu=gpu_id)
    shutil.rmtree(folder, ignore_errors=True)


def _start_from(base: str, config: Any, folder: Path) -> None:
    model = config["components"][export.ENCODER]["model"]
    settings = {name: model[name] for name in _TRAINING_SETTINGS if name in model}
    nlp = export.to_trainable(load_model(base), **settings)
    for name, component in config["components"].items():
        if listener := component.get("model", {}).get("tok2vec"):
            encoder: Any = nlp.get_pipe(export.ENCODER)
            for node in encoder.listener_map[name]:
                node.attrs["grad_factor"] = listener.get("grad_factor", 1.0)
    export.save_pipeline(nlp, folder)
    config["components"] = {name: {"source": str(folder)} for name in config["components"]}
    config["initialize"]["components"] = {}


def _fingerprint(config: Any) -> str:
    digest = hashlib.sha256(config.to_bytes())
    for path in (Path(value) for value in config["paths"].values() if value):
        for file in [path] if path.is_file() else sorted(path.rglob("*.spacy")):
            digest.update(f"{file} {file.stat().st_size}".encode())
    return digest.hexdigest()
