"""Times the shipped pipeline against en_core_web_sm, in the same run and on one core.

    python benchmarks/speed.py REVIEWS.jsonl ...

Use an idle machine and an environment without torch, which spaCy imports whenever it is there.
"""

import os

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import spacy

import spacy_opinion
from spacy_opinion.tables.reviews import ReadOptions, read_reviews

PEER = "en_core_web_sm"
BLANK = """
import time, spacy
if {hide}:
    spacy.util.registry._entry_point_factories.get_all = dict
start = time.perf_counter()
spacy.blank("en")
print(time.perf_counter() - start)
"""


def seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True).stdout


def medians(rounds, *measures):
    """The measures take turns, so that a drift in the machine's speed hits them alike."""
    times = [[measure() for measure in measures] for _ in range(rounds)]
    return map(statistics.median, zip(*times, strict=True))


def print_rates(name, ours, peer):
    print(f"{name:<32}{ours:>8,.0f} against {peer:>6,.0f} words/s  x{ours / peer:.2f}")


def throughput(name, texts, rounds, run, make_ours=lambda: spacy.load("spacy_opinion")):
    """Each round loads afresh, so that no cache has seen the texts."""

    def measure(make):
        nlp = make()
        nlp("Warm up.")
        return seconds(lambda: run(nlp, texts))

    ours, peer = medians(
        rounds, lambda: measure(make_ours), lambda: measure(lambda: spacy.load(PEER))
    )
    words = sum(len(text.split()) for text in texts)
    print_rates(name, words / ours, words / peer)
    return words / peer


def in_batches(nlp, texts):
    for _ in nlp.pipe(texts, batch_size=64):
        pass


def one_by_one(nlp, texts):
    for text in texts:
        nlp(text)


def time_mine(texts, peer_rate):
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "reviews.jsonl"), Path(folder, "opinions.csv")
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        command = "from spacy_opinion.cli import main; main()", "mine", source, "-o", output
        rate = sum(len(text.split()) for text in texts) / seconds(lambda: python("-c", *command))
    print_rates("mine, start-up included", rate, peer_rate)


def time_start_up(rounds):
    for name, call in (("import and load", ""), ("import, load and one text", "('Nice lid.')")):
        scripts = [f"import spacy; spacy.load({n!r}){call}" for n in ("spacy_opinion", PEER)]
        ours, peer = medians(
            rounds, *(lambda s=s: seconds(lambda: python("-c", s)) for s in scripts)
        )
        print(f"{name:<32}{ours:.2f} s against {peer:.2f} s: {ours / peer:.2f} of its time")
    found, hidden = medians(
        5 * rounds, *(lambda h=h: float(python("-c", BLANK.format(hide=h))) for h in (False, True))
    )
    name = "spacy.blank, with entry points"
    print(f"{name:<32}{found:.3f} s against {hidden:.3f} s: {found / hidden - 1:+.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--reviews", type=int, default=600)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    options, rng = ReadOptions({"date": "", "rating": ""}), random.Random(0)
    texts = [
        review.text
        for path in args.files
        for review in rng.sample(
            read_reviews(path, options, len), k=args.reviews // len(args.files)
        )
    ]
    rng.shuffle(texts)
    peer_rate = throughput("nlp.pipe", texts, args.rounds, in_batches)
    throughput("nlp(text)", texts[:200], args.rounds, one_by_one)
    throughput(
        "nlp(text), 10 words", [" ".join(t.split()[:10]) for t in texts], args.rounds, one_by_one
    )
    throughput("one long text", ["\n".join(texts[:300])], args.rounds, one_by_one)
    throughput(
        f"add_pipes on {PEER}",
        texts[:200],
        args.rounds,
        in_batches,
        lambda: spacy_opinion.add_pipes(spacy.load(PEER)),
    )
    time_mine(texts * 4, peer_rate)
    time_start_up(args.rounds)


if __name__ == "__main__":
    main()
