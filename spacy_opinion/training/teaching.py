"""Has a teacher pipeline label unlabelled reviews, evenly across domains, for a student."""

import random
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import layers
from ..components.extractor.lessons import set_lesson, teach
from . import export
from .catalog import CORPORA, CUE_CORPORA
from .detokenize import detokenize
from .labelled import LabelledText
from .leaks import HeldOut
from .syntax_corpus import (
    MAX_REVIEW_CHARACTERS,
    PRODUCT_REVIEWS,
    archived_domains,
    first_words,
    parse_for_training,
    training_reviews,
    write_shards,
)
from .typing_styles import carelessly_typed
from .variations import variations

# These mark only part of what the heads find, and the teacher adds the rest. Each is taught
# with this many variations of its sentences.
_VARIED = {"semeval": 7, "mams": 1, "sst": 3, "coqe": 3}
_FILM_REVIEWS = "polarity-v2/movie_reviews.zip"
_FILM_SHARE = 3
# The archive has 24 kinds of product, which are nearer to each other than the review files are.
_PRODUCT_SHARE = 0.4
_SAMPLE_WORDS = 8000


def build(
    teacher: Language,
    parser: Language,
    data: Path,
    files: Sequence[Path],
    output: Path,
    words: int,
    emotions: bool,
) -> None:
    """`words` is the most to take from one review file. Finished shards are kept."""
    held_out = HeldOut.from_corpora(data)
    texts = training_reviews(files, held_out, words)
    texts += product_reviews(data, held_out, round(words * _PRODUCT_SHARE))
    texts += film_sentences(data, held_out, words * _FILM_SHARE)
    for name in _VARIED:
        texts += varied_sentences(parser, name, data, held_out, words)
    write_lessons(teacher, parser, texts, output, emotions)


def product_reviews(data: Path, held_out: HeldOut, words: int) -> Iterator[LabelledText]:
    for _, domain in chain.from_iterable(map(archived_domains, sorted(data.glob(PRODUCT_REVIEWS)))):
        random.Random(0).shuffle(domain)
        short = (text for text in domain if len(text) <= MAX_REVIEW_CHARACTERS)
        yield from first_words(_cleaned(map(_untokenised, short), held_out), words)


def film_sentences(data: Path, held_out: HeldOut, words: int) -> Iterator[LabelledText]:
    """Critics' prose, without its ratings. A review tells the plot first, and judges last."""
    with zipfile.ZipFile(data / _FILM_REVIEWS) as archive:
        reviews = [archive.read(n).decode() for n in archive.namelist() if n.endswith(".txt")]
    endings = chain.from_iterable(zip_longest(*(r.splitlines()[::-1] for r in reviews)))
    sentences = (_untokenised(line).capitalize() for line in filter(None, endings))
    return first_words(_cleaned(sentences, held_out), words)


def varied_sentences(
    parser: Language, name: str, data: Path, held_out: HeldOut, words: int
) -> list[LabelledText]:
    texts = (item.text for item in (CORPORA | CUE_CORPORA)[name].texts(data, "train"))
    originals = list(first_words(_cleaned(texts, held_out), words))
    parsed = list(parser.pipe(item.text for item in originals))
    varied = dict.fromkeys(variations(parsed, _VARIED[name], random.Random(0)))
    return [*originals, *_cleaned(varied, held_out)]


def _untokenised(text: str) -> str:
    return detokenize(text.split())[0]


def _cleaned(texts: Iterable[str], held_out: HeldOut) -> Iterator[LabelledText]:
    return filter(None, (held_out.clean(LabelledText(text)) for text in texts))


def quantised(teacher: Language, files: Sequence[Path]) -> Language:
    if export.is_int8(teacher):
        return teacher
    sample = training_reviews(files, HeldOut([]), _SAMPLE_WORDS // len(files))
    return export.to_int8(teacher, [teacher.make_doc(item.text) for item in sample])


def write_lessons(
    teacher: Language, parser: Language, texts: list[LabelledText], output: Path, emotions: bool
) -> None:
    def label(shard: list[LabelledText]) -> Iterator[Doc]:
        return _taught(teacher, parse_for_training(parser, shard), emotions)

    write_shards(texts, output, label)


def _taught(teacher: Language, parsed: Iterator[Doc], emotions: bool) -> Iterator[Doc]:
    """The teacher reads the text as it was written, and the student as it might have been."""
    encoder: Any = teacher.get_pipe(export.ENCODER)
    extractor: Any = teacher.get_pipe("opinion_extractor")
    rng = random.Random(0)
    for doc in encoder.pipe(parsed, batch_size=32):
        typed = carelessly_typed(doc, rng)
        set_lesson(typed, teach(extractor.model, doc, emotions))
        for _, stars in layers.get_sentiments(doc, "document_sentiment"):
            layers.set_sentiment(typed, stars)
        yield typed
