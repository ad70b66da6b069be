import pytest
import spacy
from support import verdicts

import spacy_opinion

TEXT = "The batteries are great but the trackpad is awful."
WANTED = [("battery", "positive"), ("trackpad", "negative")]


@pytest.mark.parametrize("preset", ["neural", "classic"])
def test_add_pipes_overwrites_nothing(core_nlp, preset, tmp_path):
    before = core_nlp(TEXT)
    spacy_opinion.add_pipes(core_nlp, preset=preset)
    spacy_opinion.add_pipes(core_nlp, preset=preset)
    core_nlp.to_disk(tmp_path)
    for nlp in (core_nlp, spacy.load(tmp_path)):
        after = nlp(TEXT)
        assert verdicts(after) == WANTED
        assert after.to_json() == before.to_json()
        assert (after.tensor == before.tensor).all()


def test_add_pipes_reuses_an_encoder():
    nlp = spacy_opinion.add_pipes(spacy.load("spacy_opinion", exclude=["opinion_extractor"]))
    assert nlp.pipe_names.count("opinion_encoder") == 1
    assert verdicts(nlp(TEXT)) == WANTED


def test_sourcing_under_other_names_leaves_the_source_working():
    source, nlp = spacy.load("spacy_opinion"), spacy.blank("en")
    for name in source.pipe_names[:2]:
        nlp.add_pipe(name, name=f"my_{name}", source=source)
    assert nlp(TEXT)[1].tag_ == "NNS"
    assert verdicts(source(TEXT)) == WANTED


@pytest.mark.parametrize("name", ["opinion_extractor", "tagger", "parser"])
def test_a_head_without_its_encoder_says_what_to_add(nlp, name):
    blank = spacy.blank("en")
    blank.add_pipe(name, source=nlp)
    with pytest.raises(ValueError, match=r'add_pipe\("opinion_encoder"'):
        blank(TEXT)


def test_missing_syntax_is_named():
    nlp = spacy.blank("en")
    with pytest.raises(ValueError, match="parser"):
        spacy_opinion.add_pipes(nlp)
    nlp.add_pipe("opinion_encoder")
    nlp.add_pipe("opinion_extractor")
    with pytest.raises(ValueError, match="sentence boundaries"):
        nlp(TEXT)
    nlp.add_pipe("opinion_lemmatizer", first=True)
    with pytest.raises(ValueError, match="tagger"):
        nlp(TEXT)


def test_other_languages_and_presets_are_refused():
    with pytest.raises(ValueError, match="English only"):
        spacy_opinion.add_pipes(spacy.blank("de"))
    with pytest.raises(ValueError, match="no preset 'fast'"):
        spacy_opinion.load(preset="fast")


def test_retokenising_between_encoder_and_extractor():
    nlp = spacy.load("spacy_opinion")
    nlp.add_pipe("merge_noun_chunks", before="shifter_scope")
    assert nlp("The staff were rude.")._.sentiment.label == "negative"


@pytest.mark.parametrize("preset", ["neural", "classic"])
def test_loading_takes_spacys_options(preset):
    syntax = ["opinion_encoder", "tagger"]
    assert spacy_opinion.load(preset, enable=syntax).pipe_names == syntax
    nlp = spacy_opinion.load(preset, disable=["ner", "lexicon_scorer"])
    assert "lexicon_scorer" in nlp.disabled
    assert ("aspect_crf" in nlp.pipe_names) == (preset == "classic")
    with pytest.raises(ValueError, match="add_pipes"):
        spacy_opinion.use_preset(spacy.blank("en"), preset)
