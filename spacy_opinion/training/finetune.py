"""Goes on training a pipeline, on a user's own labels."""

import math
import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import layers, partial
from ..loading import COMPONENTS, use_preset
from ..ml.architectures import require_train_extra
from . import export, resumable
from .calibration import calibrate
from .labelled import LabelledText
from .references import annotate, derive_sentence_sentiment, save
from .user_labels import read_labelled

DEV_SHARE = 0.15
MIN_TEXTS_FOR_DEV = 20
BATCH_WORDS = 400
MIN_STEPS = 60
# The heads alone need longer to overturn what the encoder makes of a word.
MIN_HEAD_STEPS = 200


def finetune(
    config: Path,
    labels: Path,
    output: Path,
    *,
    base: str,
    workspace: Path,
    epochs: int,
    encoder: bool,
    gpu_id: int,
) -> None:
    export.check_replaceable(output)
    if encoder:
        require_train_extra()
    items = read_labelled(labels)
    nlp = use_preset(spacy.load(base), "neural")
    docs = _references(nlp, items)
    if encoder:
        for doc, mined in zip(docs, nlp.pipe(doc.text for doc in docs), strict=True):
            _rehearse_cues(doc, mined)
    random.Random(0).shuffle(docs)
    held_out = docs[: round(len(docs) * DEV_SHARE)] if len(docs) >= MIN_TEXTS_FOR_DEV else []
    train = docs[len(held_out) :]
    if not held_out:
        print(f"With under {MIN_TEXTS_FOR_DEV} texts, the scores below are on the training texts.")
    save(train, workspace / "train.spacy")
    save(held_out or train, workspace / "dev.spacy")

    least = MIN_STEPS if encoder else MIN_HEAD_STEPS
    steps = max(math.ceil(epochs * sum(map(len, train)) / BATCH_WORDS), least)
    overrides: dict[str, Any] = {
        "paths.base": base,
        "paths.train": str(workspace / "train.spacy"),
        "paths.dev": str(workspace / "dev.spacy"),
        "vars.steps": steps,
        "training.batcher.size": BATCH_WORDS,
        "training.eval_frequency": math.ceil(steps / 5),
    }
    if encoder:
        export.save_pipeline(export.to_trainable(nlp), workspace / "trainable")
        overrides["paths.base"] = str(workspace / "trainable")
        overrides["training.frozen_components"] = ["lemmatizer"]
        overrides["training.annotating_components"] = []
    resumable.train(config, workspace, overrides, gpu_id)

    tuned = spacy.load(workspace / "model-last")
    if encoder:
        tuned = export.to_int8(tuned, [tuned.make_doc(doc.text) for doc in train[:300]])
    # Back into the base pipeline, whose rule components and lexicon entries stay as they are.
    for name, component in tuned.components:
        export.copy_state(component, nlp.get_pipe(name))
    nlp.get_pipe("lexicon_scorer").overrules_model = False  # type: ignore[attr-defined]
    calibrate(nlp, held_out)
    export.save_pipeline(nlp, output)


def _references(nlp: Language, items: list[LabelledText]) -> list[Doc]:
    """With the pipeline's own parse, which its syntax heads rehearse while the encoder moves."""
    docs, widened = [], 0
    parsed = nlp.pipe((item.text for item in items), disable=COMPONENTS)
    for item, doc in zip(items, parsed, strict=True):
        labels = item.labels or []
        spans = {span for label in labels for span in (label.target, label.expression) if span}
        widened += sum(doc.char_span(*span) is None for span in spans)
        annotate(doc, item)
        derive_sentence_sentiment(doc, list(doc.sents), complete=True)
        if any(not (label.expression or label.implied) for label in labels):
            doc.spans[partial.UNSURE_EXPRESSIONS] = [doc[:]]
        docs.append(doc)
    print(f"Read {len(docs)} texts; {widened} spans were widened to whole tokens.")
    return docs


def _rehearse_cues(doc: Doc, mined: Doc) -> None:
    """Users label no comparisons or emotions, so those heads go on with their own findings."""
    doc.spans[partial.EMOTIONS], doc.spans[partial.COMPARED] = [], []
    for sentence in mined.sents:
        felt = {opinion.emotion for opinion in layers.opinions.get(sentence) if opinion.emotion}
        bounds = sentence.start, sentence.end
        doc.spans[partial.EMOTIONS].append(Span(doc, *bounds, " ".join(sorted(felt))))
        doc.spans[partial.COMPARED].append(Span(doc, *bounds, partial.COMPLETE))

    def moved(spans: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(doc[span.start : span.end] for span in spans)

    comparisons = (
        replace(
            found,
            predicate=moved([found.predicate])[0],
            first_spans=moved(found.first_spans),
            second_spans=moved(found.second_spans),
            aspect_spans=moved(found.aspect_spans),
        )
        for found in layers.comparisons.get(mined)
    )
    layers.comparisons.set(doc, comparisons)
