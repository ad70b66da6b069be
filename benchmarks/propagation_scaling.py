"""Shows that double propagation's time grows linearly with the corpus.

    python benchmarks/propagation_scaling.py corpus/converted/train/reviews

The folder holds parsed reviews as DocBins. Where it has too few sentences they are read again,
and the table says how many were distinct. Reading the files is not timed.
"""

import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import click
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab


class Reviews:
    """The first `size` sentences' reviews, and the CPU time that reading them took."""

    def __init__(self, files: list[Path], vocab: Vocab, size: int) -> None:
        self.files, self.vocab, self.size = files, vocab, size
        self.sentences = self.distinct = 0
        self.seconds = 0.0

    def __iter__(self) -> Iterator[Doc]:
        for index, file in enumerate(cycle(self.files)):
            start = time.process_time()
            docs = [(d, len(list(d.sents))) for d in DocBin().from_disk(file).get_docs(self.vocab)]
            self.seconds += time.process_time() - start
            for doc, sentences in docs:
                if self.sentences >= self.size:
                    return
                self.sentences += sentences
                self.distinct += sentences * (index < len(self.files))
                yield doc


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", "sizes", multiple=True, default=(40_000, 100_000, 200_000, 400_000))
def main(folder: Path, sizes: tuple[int, ...]) -> None:
    if not (files := sorted(folder.glob("*.spacy"))):
        raise click.UsageError(f"No .spacy files in {folder}.")
    nlp = spacy.blank("en")
    component = nlp.add_pipe("double_propagation")
    click.echo("| Sentences | Distinct | CPU seconds | Microseconds a sentence | Terms |")
    click.echo("|---|---|---|---|---|")
    for size in sizes:
        reviews = Reviews(files, nlp.vocab, size)
        start = time.process_time()
        terms = component.fit(reviews).terms
        seconds = time.process_time() - start - reviews.seconds
        click.echo(
            f"| {reviews.sentences:,} | {reviews.distinct:,} | {seconds:.1f} "
            f"| {seconds / reviews.sentences * 1e6:.0f} | {len(terms):,} |"
        )


if __name__ == "__main__":
    main()
