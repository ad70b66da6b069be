"""The steps that project.yml runs."""

from pathlib import Path
from typing import Any

import click
import spacy
import srsly
from spacy.cli._util import parse_config_overrides
from spacy.language import Language
from spacy.tokens import DocBin

from ..components.shipped import SHIPPED_PIPELINE
from . import (
    assets,
    categories,
    classic,
    classic_evaluation,
    comparison_corpus,
    electronics,
    evaluation,
    export,
    grouping_evaluation,
    joint_models,
    link_evaluation,
    linking_rules,
    opinion_corpus,
    past_aspects,
    resumable,
    syntax_corpus,
    teaching,
    word_kinds,
    word_vectors,
)
from .calibration import calibrate
from .catalog import Split
from .comparison_evaluation import Figures
from .finetune import finetune
from .leaks import HeldOut

EXISTING = click.Path(exists=True, path_type=Path)
NEW = click.Path(path_type=Path)
PARSER = "en_core_web_sm"

data_option = click.option("--data", type=NEW, required=True, help="The corpora's folder.")
reviews_option = click.option("--reviews", required=True, help="A folder or glob, below --data.")
cache_option = click.option("--cache", type=NEW, default="training/topics", help="Fitted models.")
gpu_option = click.option("--gpu-id", default=-1, help="As for `spacy train`.")


class Steps(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ValueError, OSError, ImportError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Steps)
def main() -> None:
    """Build, score and fine-tune the pipeline."""


def _load_parser() -> Language:
    if not spacy.util.is_package(PARSER):
        raise ImportError(f"This step needs {PARSER}: python -m spacy download {PARSER}")
    return spacy.load(PARSER, exclude=["ner"])


@main.command()
@click.argument("output", type=NEW)
@data_option
@reviews_option
@click.option("--words-per-file", default=900_000, help="The most to take from one review file.")
def convert(output: Path, data: Path, reviews: str, words_per_file: int) -> None:
    """Verify the corpora, remove leaks, and add the teacher's syntax."""
    assets.verify_assets(Path("project.yml"), data)
    files = syntax_corpus.review_files(data, reviews)
    teacher, held_out = _load_parser(), HeldOut.from_corpora(data)
    syntax_corpus.build(teacher, files, held_out, output, words_per_file)
    opinion_corpus.build(teacher, data, held_out, output)
    opinion_corpus.build_from_templates(teacher, Path("corpus/templates.txt"), held_out, output)
    opinion_corpus.build_from_model_labels(teacher, Path("corpus/review_opinions.jsonl"), output)
    comparison_corpus.build(teacher, data, Path("corpus"), held_out, output)


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("config", type=EXISTING)
@click.argument("output", type=NEW)
@click.argument("overrides", nargs=-1, type=click.UNPROCESSED)
@click.option("--changes", type=EXISTING, help="A config with only the settings that differ.")
@click.option("--base", default="", help="A pipeline to go on from, int8 or trainable.")
@gpu_option
def train(config: Path, output: Path, overrides: tuple[str, ...], **settings: Any) -> None:
    """Run spaCy's training, resuming if it was interrupted."""
    resumable.train(config, output, parse_config_overrides(list(overrides)), **settings)


@main.command()
@click.argument("teacher")
@click.argument("output", type=NEW)
@data_option
@reviews_option
@click.option("--words-per-file", default=150_000, help="The most to take from one review file.")
@click.option("--emotions", is_flag=True, help="Teach them too. Needs a longer-trained teacher.")
@gpu_option
def teach(
    teacher: str,
    output: Path,
    data: Path,
    reviews: str,
    words_per_file: int,
    emotions: bool,
    gpu_id: int,
) -> None:
    """Store what the TEACHER pipeline's heads make of unlabelled reviews."""
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    files = syntax_corpus.review_files(data, reviews)
    nlp = spacy.load(teacher)
    if gpu_id < 0:  # On a CPU, int8 is several times as fast.
        nlp = teaching.quantised(nlp, files)
    teaching.build(nlp, _load_parser(), data, files, output, words_per_file, emotions)


@main.command()
@click.argument("corpus", type=EXISTING)
@click.argument("output", type=NEW)
@data_option
@reviews_option
def train_classic(corpus: Path, output: Path, data: Path, reviews: str) -> None:
    """Train every component that does not read the encoder."""
    classic.train(corpus, data, output)
    linking_rules.train_comparative_extractor(_load_parser(), corpus, output)
    linking_rules.train_linker(corpus, data, syntax_corpus.review_files(data, reviews), output)


@main.command()
@click.argument("output", type=NEW)
@data_option
def evaluate_classic(output: Path, data: Path) -> None:
    """Train and score the CRF on each SemEval domain, and score double propagation."""
    assets.verify_assets(Path("project.yml"), data)
    figures = classic_evaluation.evaluate(_load_parser(), data, SHIPPED_PIPELINE)
    click.echo(srsly.json_dumps(figures, indent=2))
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, figures)


@main.command("export")
@click.argument("pipeline", type=EXISTING)
@click.argument("output", type=NEW)
@click.option("--calibration", type=EXISTING, required=True, help="A labelled DocBin.")
@click.option("--classic", "rules", type=EXISTING, required=True, help="What train-classic wrote.")
def export_int8(pipeline: Path, output: Path, calibration: Path, rules: Path) -> None:
    """Quantise a trained pipeline's encoder and calibrate its confidence."""
    nlp = spacy.load(pipeline)
    references = list(DocBin().from_disk(calibration).get_docs(nlp.vocab))
    exported = export.to_int8(nlp, references[:: len(references) // 300 + 1])
    export.add_rule_components(exported, rules)
    with exported.memory_zone():  # Keeps the corpus's words out of the saved vocabulary.
        calibrate(exported, references)
    export.save_pipeline(exported, output)


@main.command()
@click.argument("pipeline")
@click.argument("output", type=NEW)
def restore(pipeline: str, output: Path) -> None:
    """Rebuild a trainable pipeline from an int8 one."""
    export.save_pipeline(export.to_trainable(spacy.load(pipeline)), output)


@main.command()
@click.argument("pipeline")
@click.argument("output", type=NEW)
@data_option
@reviews_option
@click.option("--split", type=click.Choice(["dev", "test"]), default="test")
@gpu_option
def evaluate(
    pipeline: str, output: Path, data: Path, reviews: str, split: Split, gpu_id: int
) -> None:
    """Score a pipeline on the public corpora."""
    assets.verify_assets(Path("project.yml"), data)
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    files = syntax_corpus.review_files(data, reviews)
    _publish(evaluation.evaluate(spacy.load(pipeline), _load_parser(), data, files, split), output)


def _publish(figures: Figures, output: Path, scale: int = 100) -> None:
    rounded = {}
    for name, value in figures:
        rounded[name] = round(scale * value, 2)
        click.echo(f"{name:<50}{rounded[name]:6.2f}")
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, rounded)


@main.command()
@click.argument("output", type=NEW)
@data_option
@cache_option
def learn_topics(output: Path, data: Path, cache: Path) -> None:
    """Put the topics of 50 electronics domains in the knowledge base at OUTPUT."""
    electronics.build_base(data, cache, output)


@main.command()
@click.argument("output", type=NEW)
@data_option
@cache_option
def evaluate_lifelong(output: Path, data: Path, cache: Path) -> None:
    """Compare LTM's and AMC's coherence and diversity with LDA's in those domains."""
    _publish(electronics.evaluate(data, cache), output, scale=1)


@main.command()
@click.argument("output", type=NEW)
@data_option
def train_word_kinds(output: Path, data: Path) -> None:
    """Train MaxEnt-LDA's classifier of aspect, opinion and background words."""
    assets.verify_assets(Path("project.yml"), data)
    word_kinds.build(_load_parser(), data, output)


@main.command()
@click.argument("output", type=NEW)
@data_option
@reviews_option
def evaluate_joint(output: Path, data: Path, reviews: str) -> None:
    """Fit the joint models to restaurant reviews, and score them on Citysearch and by stars."""
    assets.verify_assets(Path("project.yml"), data)
    files = syntax_corpus.review_files(data, reviews)
    _publish(joint_models.evaluate(_load_parser(), data, files), output)


@main.command()
@click.argument("pipeline")
@click.argument("labels", type=EXISTING)
@data_option
def evaluate_links(pipeline: str, labels: Path, data: Path) -> None:
    """Score entity, holder and time on corpus/links_dev.jsonl or corpus/links_test.jsonl."""
    figures = link_evaluation.evaluate_links(spacy.load(pipeline), data, labels)
    click.echo(srsly.json_dumps(figures, indent=2))


@main.command()
@click.argument("output", type=NEW)
@data_option
@reviews_option
def train_vectors(output: Path, data: Path, reviews: str) -> None:
    """Train the word vectors that group and recommend aspects."""
    texts = word_vectors.training_texts(data, syntax_corpus.review_files(data, reviews))
    word_vectors.train(texts).save(output)


@main.command()
@click.argument("output", type=NEW)
@data_option
def learn_aspects(output: Path, data: Path) -> None:
    """Put the aspects of 24 product domains in the knowledge base at OUTPUT."""
    past_aspects.build(_load_parser(), data, output)


@main.command()
@click.argument("output", type=NEW)
@data_option
@click.option("--split", type=click.Choice(["dev", "test"]), default="test")
def evaluate_groups(output: Path, data: Path, split: Split) -> None:
    """Score aspect grouping against MEMD-ABSA's categories."""
    _write_percentages(grouping_evaluation.evaluate(_load_parser(), data, split), output)


@main.command()
@click.argument("labels", type=EXISTING)
@click.argument("output", type=NEW)
@data_option
@click.option("--reviews", default="", help="Unlabelled reviews for the topics, below --data.")
@click.option("--base", default="spacy_opinion", help="The pipeline to add the classifier to.")
@click.option("--topics", type=click.IntRange(0), default=30, help="0 leaves all topics out.")
def train_categories(
    labels: Path, output: Path, data: Path, reviews: str, base: str, topics: int
) -> None:
    """Train the two-phase classifier on a table of text, category and sentiment."""
    files = syntax_corpus.review_files(data, reviews) if reviews else []
    settings = {"n_topics": topics} | ({} if topics else {"sentiment_topics": 0})
    categories.train(base, labels, files, output, **settings)
    click.echo(f"Saved to {output}. Use it with spacy.load.")


@main.command()
@click.argument("pipeline")
@click.argument("labels", type=EXISTING)
@click.argument("output", type=NEW)
def evaluate_categories(pipeline: str, labels: Path, output: Path) -> None:
    """Score what train-categories saved."""
    _write_percentages({labels.name: categories.evaluate(spacy.load(pipeline), labels)}, output)


@main.command()
@click.argument("training", type=EXISTING)
@click.argument("test", type=EXISTING)
@click.argument("output", type=NEW)
@data_option
@reviews_option
def compare_categories(training: Path, test: Path, output: Path, data: Path, reviews: str) -> None:
    """Score the two-phase classifier with and without topics."""
    files = syntax_corpus.review_files(data, reviews)
    _write_percentages(categories.compare_topics(_load_parser(), training, test, files), output)


def _write_percentages(rows: dict[str, dict[str, float]], output: Path) -> None:
    rows = {name: {k: round(100 * v, 1) for k, v in row.items()} for name, row in rows.items()}
    for name, row in rows.items():
        click.echo(f"{name}: " + ", ".join(f"{key} {value}" for key, value in row.items()))
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, rows)


@main.command("finetune")
@click.argument("config", type=EXISTING)
@click.argument("labels", type=EXISTING)
@click.argument("output", type=NEW)
@click.option("--base", default="spacy_opinion", help="The int8 pipeline to start from.")
@click.option("--workspace", type=NEW, default="training/finetune")
@click.option("--epochs", type=click.IntRange(1), default=10)
@click.option("--encoder", type=bool, default=False, help="Train the encoder too. Needs torch.")
@gpu_option
def finetune_pipeline(config: Path, labels: Path, output: Path, **settings: Any) -> None:
    """Fine-tune on your own JSON Lines or DocBin."""
    finetune(config, labels, output, **settings)
    click.echo(f"Saved to {output}. Use it with spacy.load or `spacy-opinion mine --model`.")


if __name__ == "__main__":
    main()
