"""Training that needs no torch: the heads, the corpora and the project's workflows."""

import json
import shutil

import pytest
import spacy
import srsly
from click.testing import CliRunner
from spacy.tokens import DocBin
from spacy.training import Example
from support import ROOT, plain, run_python, verdicts
from thinc.api import fix_random_seed

from spacy_opinion import Opinion
from spacy_opinion.training import __main__ as steps
from spacy_opinion.training import formats, reader, resumable
from spacy_opinion.training.assets import verify_assets
from spacy_opinion.training.conventions import Recutter
from spacy_opinion.training.leaks import HeldOut
from spacy_opinion.training.references import annotate, save
from spacy_opinion.training.user_labels import read_labelled

SAMPLE = ROOT / "corpus/labelled_sample.jsonl"
CONFIG = ROOT / "configs/finetune.cfg"


def labelled(doc):
    return [
        (o.target and o.target.text, o.expression and o.expression.text) for o in doc._.opinions
    ]


def finetune(labels, folder):
    arguments = ["finetune", CONFIG, labels, folder / "out", "--workspace", folder / "work"]
    return CliRunner().invoke(steps.main, list(map(str, arguments)), catch_exceptions=False)


def test_the_finetune_workflow_learns_the_users_jargon(nlp, tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    run_python("-m", "spacy", "project", "run", "finetune", tmp_path, "--vars.labels", SAMPLE)
    tuned = spacy.load(tmp_path / "training/finetuned")
    gold = [annotate(nlp.make_doc(item.text), item) for item in read_labelled(SAMPLE)]
    before, after = (
        pipeline.evaluate([reader.make_example(pipeline, doc) for doc in gold])["triplet_f"]
        for pipeline in (nlp, tuned)
    )
    assert before < 0.9 < after
    assert tuned.component_names == nlp.component_names
    assert verdicts(tuned("The staff were rude.")) == [("staff", "negative")]


def test_finetuning_from_a_docbin_resumes_after_an_interruption(nlp, tmp_path, monkeypatch):
    doc = nlp.make_doc("The crust is terrible.")
    doc._.opinions = [Opinion(target=doc[1:2], expression=doc[3:4], sentiment="positive")]
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "mine.spacy")
    monkeypatch.setattr("spacy_opinion.training.finetune.MIN_HEAD_STEPS", 220)
    with monkeypatch.context() as patch:

        def interrupt(*args):
            write_json(*args)
            patch.setattr("spacy.language.Language.update", lambda *a, **k: exit(130))

        write_json = srsly.write_json
        patch.setattr(resumable, "srsly", type("Json", (), {"write_json": interrupt}))
        assert finetune(tmp_path / "mine.spacy", tmp_path).exit_code == 130
    assert "Resuming from step 200" in finetune(tmp_path / "mine.spacy", tmp_path).output
    resumed = spacy.util.load_config(tmp_path / "work/model-last/config.cfg")["training"]
    assert (resumed["max_steps"], resumed["optimizer"]["learn_rate"]["start"]) == (20, 200)
    assert verdicts(spacy.load(tmp_path / "out")(doc.text)) == [("crust", "positive")]


@pytest.mark.parametrize(
    ("opinion", "message"),
    [
        ({"target": "tea", "sentiment": "positive"}, "line 1: 'tea' occurs 2 times"),
        ({"target": [3, 99], "sentiment": "positive"}, "line 1: [3, 99] is neither"),
        ({"target": [0, 3], "sentiment": "good"}, '"sentiment" must be one of'),
        ({"aspect": [0, 3], "sentiment": "positive"}, "an opinion has the keys"),
    ],
)
def test_bad_labels_name_their_line(tmp_path, opinion, message):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "tea or tea", "opinions": [opinion]}))
    assert message in finetune(tmp_path / "a.jsonl", tmp_path).stderr


def test_finetuning_never_replaces_other_files(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/thesis.txt").touch()
    assert "is not a pipeline" in finetune(SAMPLE, tmp_path).stderr


def test_a_new_extractor_and_a_new_head_learn_on_the_shipped_encoder(tmp_path):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    listener = {"@architectures": "spacy_opinion.Listener.v1", "width": 384}
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("opinion_encoder")
    nlp.add_pipe("opinion_extractor")
    model = {
        "@architectures": "spacy.TextCatCNN.v2",
        "exclusive_classes": False,
        "tok2vec": listener,
    }
    nlp.add_pipe("textcat_multilabel", config={"model": model})
    save([annotate(nlp.make_doc(i.text), i) for i in read_labelled(SAMPLE)], tmp_path / "a.spacy")
    opinions = list(reader.corpus(tmp_path / "a.spacy")(nlp))
    topics = [
        Example.from_dict(nlp.make_doc(text), {"cats": {"rain": wet, "sun": 1 - wet}})
        for text, wet in (("Take an umbrella.", 1), ("Wear a hat.", 0))
    ]
    optimizer = nlp.initialize(lambda: opinions + topics)
    for _ in range(80):
        nlp.update(opinions + topics, sgd=optimizer)
    assert nlp.evaluate(opinions)["triplet_f"] == 1
    assert nlp("Take an umbrella.").cats["rain"] > 0.5 > nlp("Wear a hat.").cats["rain"]


def test_the_reader_passes_on_the_pipelines_inputs(nlp, tmp_path):
    doc = nlp.make_doc("The lid is fine.")
    doc._.review, doc.spans["given_targets"] = {"author": "kim"}, [doc[1:2]]
    save([doc], tmp_path / "a.spacy")
    (example,) = reader.corpus(tmp_path)(nlp)
    assert example.predicted._.review == {"author": "kim"}
    assert plain(list(example.predicted.spans["given_targets"])) == [(4, 7, "lid")]


def test_leaks_are_cut_out_and_phrases_recut(parser_nlp, tmp_path):
    line = "Nice box ! The lid is n't very sturdy . The knob fell into the sink ."
    triplets = [([1], [0], "POS"), ([3, 4], [5, 8], "NEG"), ([11], [12, 15], "NEG")]
    (tmp_path / "a.txt").write_text(f"{line}####{triplets}")
    (item,) = formats.read_triplets(tmp_path / "a.txt")
    item = HeldOut(["It came today. NICE BOX."]).clean(item)
    assert item.text == "The lid isn't very sturdy. The knob fell into the sink."
    assert HeldOut([item.text.upper()]).clean(item) is None
    doc = annotate(parser_nlp(item.text), item)
    Recutter(set(), ["sturdy"]).recut(doc)
    assert labelled(doc) == [("lid", "isn't very sturdy"), ("knob", None)]


def test_a_wrong_checksum_stops_the_run(tmp_path):
    first = srsly.read_yaml(ROOT / "project.yml")["assets"][0]["dest"]
    path = tmp_path / first.removeprefix("${vars.data}/")
    with pytest.raises(FileNotFoundError, match="spacy project assets"):
        verify_assets(ROOT / "project.yml", tmp_path)
    path.parent.mkdir(parents=True)
    path.write_text("cut short")
    with pytest.raises(ValueError, match="wrong SHA-256"):
        verify_assets(ROOT / "project.yml", tmp_path)
