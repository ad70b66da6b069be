"""The `spacy-opinion` command."""

import gc

import click

from .aspects import aspects
from .classifier import classifier
from .groups import groups
from .lexicon import lexicon
from .mine import mine
from .quality import quality
from .ratings import ratings
from .report import report
from .show import show
from .summary import summary
from .topics import topics


@click.group(
    commands=[
        report,
        summary,
        mine,
        show,
        aspects,
        groups,
        topics,
        lexicon,
        classifier,
        ratings,
        quality,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="spacy_opinion")
def main() -> None:
    """Find who thinks what about which part of which product, and when."""
    gc.freeze()  # Or every full collection would walk all that spaCy and Polars have imported.
