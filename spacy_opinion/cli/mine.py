import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from .. import mining
from ..tables.output import check_output, write_json_lines, write_table
from ..tables.reviews import SourceReview
from .options import load_pipeline, pipeline_options, report, review_files


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv, .tsv or .jsonl file. Without it, JSON Lines go to standard output.",
)
@pipeline_options
@review_files
def mine(
    files: tuple[Path, ...],
    read: Callable[[], list[SourceReview]],
    output: Path | None,
    **pipeline: Any,
) -> None:
    """Write one row for each opinion in FILES.

    FILES are CSV, TSV, JSON Lines, or text with one review on each line. Columns with the usual
    names are found without options.
    """
    if output:
        check_output(output, files)
    reviews = read()
    rows = mining.mine(
        load_pipeline(**pipeline), tqdm(reviews, unit="review", disable=None, delay=2)
    )
    count = (
        write_table(rows, mining.COLUMNS, output) if output else write_json_lines(rows, sys.stdout)
    )
    report(
        f"{count:,} opinions from {len(reviews):,} reviews" + (f" in {output}" if output else "")
    )
