"""What needs the train extra. No model is downloaded: the shipped encoder is the starting point."""

from pathlib import Path

import numpy
import pytest
import spacy
from spacy.training import Example
from support import ROOT, run_python, verdicts

from spacy_opinion.training import export
from spacy_opinion.training.finetune import finetune
from spacy_opinion.training.references import annotate, save
from spacy_opinion.training.user_labels import read_labelled

pytest.importorskip("spacy_transformers")

SAMPLE = ROOT / "corpus/labelled_sample.jsonl"
TEXTS = ["The screen is great but the keyboard is awful.", "We walked home. " * 60, "", "Nice!"]


def vectors(nlp, texts=TEXTS):
    return numpy.vstack(nlp.get_pipe("opinion_encoder").predict(map(nlp.make_doc, texts)))


def error(found, wanted):
    return numpy.linalg.norm(found - wanted) / numpy.linalg.norm(wanted)


@pytest.fixture(scope="module")
def restored(nlp):
    return export.to_trainable(nlp)


def test_the_int8_graph_computes_what_transformers_does(nlp, restored):
    assert error(vectors(nlp), vectors(restored)) < 0.1
    assert verdicts(restored(TEXTS[0])) == verdicts(nlp(TEXTS[0]))


@pytest.mark.parametrize("dropout", [True, False])
def test_a_trainable_pipeline_goes_on_with_new_settings(restored, dropout):
    again = export.to_trainable(restored, dropout=dropout, bfloat16=False)
    assert error(vectors(again), vectors(restored)) < 1e-6
    model, docs = again.get_pipe("opinion_encoder").model, list(map(again.make_doc, TEXTS))
    in_training = numpy.vstack(model.begin_update(docs)[0])
    assert (error(in_training, vectors(restored)) > 0.01) == dropout


def test_packed_windows_do_not_see_each_other(restored):
    alone = numpy.vstack([vectors(restored, [text]) for text in TEXTS])
    assert error(vectors(restored), alone) < 1e-4


def test_roberta_gives_the_vectors_that_transformers_does(tmp_path):
    from tokenizers import ByteLevelBPETokenizer
    from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaModel

    text = "The Screen is great, and the keyboard is awful."
    pieces = ByteLevelBPETokenizer()
    special = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "unk_token": "<unk>"}
    pieces.train_from_iterator([f" {text}"] * 2, special_tokens=list(special.values()))
    PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, **special).save_pretrained(tmp_path)
    sizes = {"hidden_size": 24, "num_hidden_layers": 2, "intermediate_size": 32}
    roberta = RobertaModel(RobertaConfig(vocab_size=400, type_vocab_size=1, **sizes)).eval()
    roberta.save_pretrained(tmp_path)

    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_opinion.TrainableEncoder.v1", "name": str(tmp_path)}
    nlp.add_pipe("opinion_encoder", config={"model": model})
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc(text), {})])
    ids = pytest.importorskip("torch").tensor([[0, *pieces.encode(f" {text}").ids, 2]])
    wanted = roberta(ids).last_hidden_state[0, 1:-1].detach().numpy()
    assert error(vectors(nlp, [text]), wanted) < 1e-4
    nlp.to_disk(tmp_path / "saved")
    assert error(vectors(spacy.load(tmp_path / "saved"), [text]), wanted) < 1e-4


def test_finetuning_the_encoder(nlp, tmp_path):
    settings = {"base": "spacy_opinion", "epochs": 1, "encoder": True, "gpu_id": -1}
    finetune(
        ROOT / "configs/finetune.cfg", SAMPLE, tmp_path / "out", workspace=tmp_path, **settings
    )
    tuned = spacy.load(tmp_path / "out")
    assert "Int8Encoder" in tuned.config.to_str()
    assert 0.05 < error(vectors(tuned), vectors(nlp)) < 0.6
    assert verdicts(tuned("The microfoam is painty.")) == [("microfoam", "positive")]
    assert [t.dep_ for t in tuned(TEXTS[0])] == [t.dep_ for t in nlp(TEXTS[0])]


def test_plain_spacy_train_runs_the_training_config(parser_nlp, restored, tmp_path):
    shim = restored.get_pipe("opinion_encoder").model.shims[0]
    shim._model.save_pretrained(tmp_path / "bert")
    tokenizer = shim._hfmodel.tokenizer
    tokenizer.add_special_tokens({f"{n}_token": f"[{n.upper()}]" for n in ("cls", "sep", "unk")})
    tokenizer.save_pretrained(tmp_path / "bert")
    docs = [annotate(parser_nlp(item.text), item) for item in read_labelled(SAMPLE)]
    overrides = {"paths.corpus": str(tmp_path), "paths.taught": str(tmp_path / "taught.spacy")}
    config = spacy.util.load_config(ROOT / "configs/train.cfg", overrides, interpolate=True)
    corpora = config["corpora"]
    for source in (*corpora["train"]["sources"].values(), corpora["dev"], corpora["sample"]):
        save(docs, Path(source["path"]))
    run_python(
        *("-m", "spacy", "train", ROOT / "configs/train.cfg", "--output", tmp_path / "out"),
        *("--paths.corpus", tmp_path, "--vars.steps", 12, "--training.batcher.size", 200),
        *("--paths.taught", tmp_path / "taught.spacy"),
        *("--components.opinion_encoder.model.name", tmp_path / "bert"),
        *("--components.opinion_encoder.model.layers", 1, "--components.parser.min_action_freq", 1),
        cwd=tmp_path,
    )
    assert spacy.load(tmp_path / "out/model-last")("The crema is thick.")[0].tag_ == "DT"
