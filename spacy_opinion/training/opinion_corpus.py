"""Converts the labelled corpora: recut and leak-free for training, as published for scoring."""

import random
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..annotations import layers, partial
from .catalog import CORPORA, Corpus, Split
from .contrasts import contrasts
from .conventions import Recutter, mentions, usual_phrases
from .labelled import LabelledText, fingerprint
from .leaks import HeldOut
from .model_labels import labelled_sentences
from .references import annotate, derive_sentence_sentiment, read, save
from .templates import generate

SENTENCES_PER_TEMPLATE = 70
OPINION_WORDS = "lexicon-hu-liu/*-words.txt"
# The corpus that is rewritten, the one that gives the clauses, and how many times.
_CONTRASTED = {
    "aste_contrasts": ("aste", "aste", 3),
    "semeval_contrasts": ("semeval", "aste", 2),
    "memd_contrasts": ("memd", "memd", 1),
}


def build(teacher: Language, data: Path, held_out: HeldOut, output: Path) -> None:
    """Write train/NAME.spacy for each corpus, with the teacher's parse, and the dev sets."""
    parsed = {
        name: _parse(teacher, name, items)
        for name, items in _training_texts(data, held_out).items()
    }
    expressions = usual_phrases(parsed["aste"], "expression", min_count=1)
    recutter = Recutter(expressions, _opinion_words(data))
    for name, docs in parsed.items():
        corpus = CORPORA[name.removesuffix("_contrasts")]
        labelled = [doc for doc in docs if doc.spans[partial.LABELLED]]
        for doc in labelled:
            if not layers.get_sentiments(doc, "sentence_sentiment"):
                sentences = list(doc.sents) if corpus.whole_reviews else [doc[:]]
                derive_sentence_sentiment(doc, sentences, corpus.marks_implicit_targets)
            if not corpus.follows_aste_spans:
                recutter.recut(doc)
            elif corpus.marks_expressions:
                doc.spans[partial.UNSURE_EXPRESSIONS] = mentions(doc, recutter.known)
            else:
                doc.spans[partial.UNSURE_EXPRESSIONS] = [doc[:]]
        if not corpus.marks_all_aspects:
            targets = usual_phrases(labelled, "target", min_count=2)
            for doc in labelled:
                doc.spans[partial.UNSURE_ASPECTS] = mentions(doc, targets)
        save(docs, output / "train" / f"{name}.spacy")
    for name in ("aste", "dmaste"):
        corpus = CORPORA[name]
        docs = [as_published(teacher, corpus, item) for item in corpus.texts(data, "dev")]
        # Parsed too, or spaCy's scorer would count every arc found in them as wrong.
        save(teacher.pipe(docs), output / "dev" / f"{name}.spacy")
    save(complete_references(teacher, data, "dev"), output / "calibration.spacy")


def complete_references(nlp: Language, data: Path, split: Split) -> list[Doc]:
    """Only corpora that mark every kind of opinion can say whether any one finding is right."""
    complete = [CORPORA["dmaste"], CORPORA["memd"]]
    return [as_published(nlp, c, item) for c in complete for item in c.texts(data, split)]


def build_from_templates(teacher: Language, grammar: Path, held_out: HeldOut, output: Path) -> None:
    items = list(filter(None, map(held_out.clean, generate(grammar, SENTENCES_PER_TEMPLATE))))
    docs = _parse(teacher, "templates", items)
    for doc in docs:
        derive_sentence_sentiment(doc, [doc[:]], complete=True)
        if not layers.opinions.get(doc):  # Its nouns may well be aspects that nobody judges.
            doc.spans[partial.UNSURE_ASPECTS] = [
                t.doc[t.i : t.i + 1] for t in doc if t.pos_ == "NOUN"
            ]
    save(docs, output / "train/templates.spacy")


def build_from_model_labels(teacher: Language, labels: Path, output: Path) -> None:
    """After the reviews have been parsed, which has removed their held-out sentences."""
    for split in ("train", "dev"):
        reviews = read(sorted(output.glob("train/reviews/*.spacy")), teacher.vocab)
        docs = _parse(teacher, labels.stem, list(labelled_sentences(labels, reviews, split)))
        if not docs:
            print(f"These reviews hold none of {labels.name}. Set its share to 0 for training.")
        for doc in docs:
            derive_sentence_sentiment(doc, [doc[:]], complete=True)
        save(docs, output / split / f"{labels.stem}.spacy")


def as_published(nlp: Language, corpus: Corpus, item: LabelledText) -> Doc:
    """A reference for scoring, whose unsure regions keep it out of the measures it cannot give."""
    doc = annotate(nlp.make_doc(item.text), item)
    if not (corpus.follows_aste_spans and corpus.marks_expressions):
        doc.spans[partial.UNSURE_EXPRESSIONS] = [doc[:]]
    if not corpus.marks_all_aspects:
        doc.spans[partial.UNSURE_ASPECTS] = [doc[:]]
    return doc


def _training_texts(data: Path, held_out: HeldOut) -> dict[str, list[LabelledText]]:
    texts = {}
    for name, corpus in CORPORA.items():
        if corpus.train:
            cleaned = filter(None, map(held_out.clean, corpus.texts(data, "train")))
            texts[name] = list({(item.text, str(item.labels)): item for item in cleaned}.values())
    # ACOS relabels ASTE's restaurant sentences; only those that ASTE left out add anything.
    in_aste = {fingerprint(item.text) for item in texts["aste"]}
    texts["acos"] = [item for item in texts["acos"] if fingerprint(item.text) not in in_aste]
    for name, (source, donors, rounds) in _CONTRASTED.items():
        rewritten = contrasts(texts[source] * rounds, texts[donors], random.Random(0))
        texts[name] = list({i.text: i for i in rewritten if i.text not in held_out}.values())
    return texts


def _parse(teacher: Language, name: str, items: list[LabelledText]) -> list[Doc]:
    docs = teacher.pipe((item.text for item in items), batch_size=128)
    progress = tqdm(items, desc=f"Parsing {name}", unit="text")
    return [annotate(doc, item) for item, doc in zip(progress, docs, strict=True)]


def _opinion_words(data: Path) -> list[str]:
    lines = [
        line for path in data.glob(OPINION_WORDS) for line in path.read_text("utf-8").split("\n")
    ]
    return [line.strip() for line in lines if line.strip() and not line.startswith(";")]
