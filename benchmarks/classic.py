"""Scores and times the classic preset against its peers, in the same run.

    pip install negspacy asent textblob vaderSentiment
    python benchmarks/classic.py DATA REVIEWS.jsonl ...

DATA holds semeval14/, as the project's assets do, and the SFU Review Corpus in sfu-negation/.
"""

import argparse
import random
import statistics
import time
from pathlib import Path

import asent  # noqa: F401 (registers its factory)
import spacy
from negspacy.negation import Negex
from negspacy.termsets import termset
from spacy.tokens import Span
from textblob import TextBlob
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import spacy_opinion
from spacy_opinion.tables.reviews import ReadOptions, read_reviews
from spacy_opinion.training import negation_corpus
from spacy_opinion.training.catalog import CORPORA
from spacy_opinion.training.evaluation import given_target_accuracy

PEER = "en_core_web_sm"


def negation_scopes(data):
    """negspacy judges given terms, so each token is put to it as one."""
    sentences = list(negation_corpus.read_sentences(data, "test"))
    annotated = [index for index, sentence in enumerate(sentences) if sentence.negated]
    core = spacy.load(PEER, exclude=["ner"])
    negex = Negex(core, "negex", termset("en").get_patterns(), [], "negex", [])

    def by_negspacy(doc):
        doc.ents = [Span(doc, token.i, token.i + 1, "TERM") for token in doc]
        return {term.start for term in negex(doc).ents if term._.negex}

    core.add_pipe("shifter_scope")
    own = spacy_opinion.load(
        enable=[
            "opinion_encoder",
            "tagger",
            "morphologizer",
            "parser",
            "lemmatizer",
            "shifter_scope",
        ]
    )
    by_core, by_own = (
        list(nlp.pipe(negation_corpus.as_doc(nlp, sentence) for sentence in sentences))
        for nlp in (core, own)
    )
    for name, docs, negated in (
        ("shifter_scope, shipped parser", by_own, negation_corpus.negated_tokens),
        (f"shifter_scope, {PEER}", by_core, negation_corpus.negated_tokens),
        ("negspacy", by_core, by_negspacy),
    ):
        some, every = (
            negation_corpus.scope_score(
                [docs[i] for i in rows], [sentences[i] for i in rows], negated
            )
            for rows in (annotated, range(len(docs)))
        )
        print(f"{name:<36}F1 {some.fscore:.1%} where marked, {every.fscore:.1%} on all sentences")


def given_targets(data):
    """The peers score sentences, so each target gets its sentence's polarity, with the neutral
    band that suits the peer best on the test set itself."""
    vader = SentimentIntensityAnalyzer()
    core = spacy.load(PEER, exclude=["ner"])
    core.add_pipe("asent_en_v1")
    peers = {
        "VADER": lambda text: vader.polarity_scores(text)["compound"],
        "asent": lambda text: core(text)._.polarity.compound,
        "TextBlob": lambda text: TextBlob(text).sentiment.polarity,
    }
    classic = spacy_opinion.load(preset="classic")
    for path in CORPORA["semeval"].files(data, "test"):
        items = list(CORPORA["semeval"].read(path))
        print(f"{path.parent.name:<8}{'classic':<10}{given_target_accuracy(classic, items):.1%}")
        for name, polarity in peers.items():
            rows = [
                (score, label.sentiment)
                for item in items
                if item.labels
                for score in [polarity(item.text)]
                for label in item.labels
                if [other.target for other in item.labels].count(label.target) == 1
            ]
            best = max(
                statistics.mean(
                    gold == ("positive" if s > band else "negative" if s < -band else "neutral")
                    for s, gold in rows
                )
                for band in (0, 0.05, 0.1, 0.2)
            )
            print(f"{path.parent.name:<8}{name:<10}{best:.1%}")


def cost(files):
    options, rng = ReadOptions({"date": "", "rating": ""}), random.Random(0)
    texts = [r.text for path in files for r in rng.sample(read_reviews(path, options, len), 50)]
    core = spacy.load(PEER)
    classic = spacy_opinion.add_pipes(spacy.load(PEER), preset="classic")
    classic("Warm up, so that everything is loaded.")
    start = time.process_time()
    docs = list(core.pipe(texts, batch_size=64))
    parsing, total = time.process_time() - start, 0
    for name, component in classic.pipeline[len(core.pipeline) :]:
        start = time.process_time()
        docs = [component(doc) for doc in docs]
        share = (time.process_time() - start) / parsing
        total += share
        print(f"{name:<20}{share:.1%} of the time of {PEER}")
    print(f"{'together':<20}{total:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("reviews", nargs="+", type=Path)
    args = parser.parse_args()
    cost(args.reviews)
    given_targets(args.data)
    negation_scopes(args.data)
