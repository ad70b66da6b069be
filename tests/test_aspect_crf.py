import itertools
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import Doc
from spacy.training import Example

from spacy_opinion.annotations import Opinion, layers, partial
from spacy_opinion.ml.crf_training import TaggedText, bio_tags, train_crf
from spacy_opinion.ml.span_crf import SpanCRF, chain_states, feature_keys
from spacy_opinion.ml.word_classes import WordClasses

# [aspect] and {opinion word}
MARKED = [
    "The [screen] is {bright}.",
    "The [battery life] is {short}.",
    "I {love} the [keyboard].",
    "It has a {flimsy} [hinge].",
    "The [speakers] are {tinny}.",
    "We {hate} the [power button].",
    "My brother arrived on Monday.",
    "We took the train home.",
]
NO_CLASSES = WordClasses.from_tables({})


def plain(marked):
    return re.sub(r"[][{}]", "", marked)


def example(nlp, marked):
    """The reference is not parsed, as in a user's own corpus."""
    reference = nlp.make_doc(plain(marked))
    spans = {}
    for match in re.finditer(r"([\[{])(.*?)[]}]", marked):
        start = len(plain(marked[: match.start()]))
        spans[match[1]] = reference.char_span(start, start + len(match[2]))
    if spans:
        opinion = Opinion(target=spans.get("["), expression=spans.get("{"), sentiment="neutral")
        layers.opinions.set(reference, [opinion])
        layers.set_aspects(reference, [opinion.target])
    reference.spans[partial.LABELLED] = [reference[:]]
    return Example(nlp.make_doc(reference.text), reference)


def trained(nlp, examples=None, word_classes=NO_CLASSES, **config):
    crf = nlp.create_pipe("aspect_crf", config=config)
    examples = examples or [example(nlp, marked) for marked in MARKED]
    crf.initialize(lambda: examples * 3, nlp=nlp, word_classes=word_classes)
    return crf


def found(doc):
    return [(term.span.text, term.kind) for term in layers.crf_terms.get(doc)]


@pytest.fixture
def crf(parser_nlp):
    return trained(parser_nlp)


def test_learns_its_training_set(parser_nlp, crf):
    examples = [example(parser_nlp, marked) for marked in MARKED]
    for item in examples:
        item.predicted = crf(parser_nlp(item.text))
    scores = crf.score(examples)
    assert (scores["term_f"], scores["opinion_word_f"]) == (1.0, 1.0)


def test_finds_new_words_in_known_places(parser_nlp, crf):
    doc = crf(parser_nlp("The lid is heavy."))
    assert found(doc) == [("lid", "aspect"), ("heavy", "opinion_word")]
    assert [span.text for span in doc._.aspects] == ["lid"]
    assert all(0.35 <= term.confidence < 1 for term in layers.crf_terms.get(doc))


def test_a_second_run_replaces_the_first(parser_nlp, crf):
    doc = crf(parser_nlp("The screen is bright."))
    assert len(found(crf(doc))) == 2
    crf.threshold = 1.0
    assert found(crf(doc)) == doc._.aspects == []


def test_training_is_deterministic(parser_nlp, crf):
    assert trained(parser_nlp).to_bytes() == crf.to_bytes()


def test_survives_saving_and_pickling(parser_nlp, crf, tmp_path):
    doc = parser_nlp("The battery life is poor.")
    crf.to_disk(tmp_path / "crf")
    loaded = parser_nlp.create_pipe("aspect_crf").from_disk(tmp_path / "crf")
    assert loaded.predict(doc) == pickle.loads(pickle.dumps(crf)).predict(doc) == crf.predict(doc)
    assert crf.predict(doc)


def test_loading_and_tagging_import_no_trainer(parser_nlp, crf, tmp_path):
    crf.to_disk(tmp_path)
    parser_nlp("The screen is bright.").to_disk(tmp_path / "doc")
    code = (
        "import spacy, sys; nlp = spacy.blank('en');"
        "doc = spacy.tokens.Doc(nlp.vocab).from_disk(sys.argv[1] + '/doc');"
        "print(nlp.add_pipe('aspect_crf').from_disk(sys.argv[1])(doc)._.aspects,"
        "{'sklearn', 'pycrfsuite'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True)
    assert output.strip() == "[screen] set()"


def test_a_newer_format_is_refused(crf):
    saved = srsly.msgpack_loads(crf.to_bytes())
    with pytest.raises(ValueError, match="Upgrade"):
        crf.from_bytes(srsly.msgpack_dumps({**saved, "format": 99}))


def test_unlabelled_examples_leave_the_weights(parser_nlp, crf):
    before = crf.to_bytes()
    crf.initialize(lambda: [Example.from_dict(parser_nlp.make_doc("Just words."), {})])
    assert crf.to_bytes() == before


def test_an_unsure_region_is_not_learned_as_outside(parser_nlp):
    unsure = [example(parser_nlp, "The [screen] is bright.") for _ in range(10)]
    for item in unsure:
        item.reference.spans[partial.UNSURE_EXPRESSIONS] = [item.reference[:]]
    crf = trained(parser_nlp, unsure + [example(parser_nlp, marked) for marked in MARKED])
    assert ("bright", "opinion_word") in found(crf(parser_nlp("The screen is bright.")))


def test_word_classes_carry_over_to_unseen_words(parser_nlp):
    foods, others = ["soup", "bread", "rice", "pasta"], ["road", "train", "river", "bridge"]
    classes = WordClasses.from_tables(
        {"clusters.kind": dict.fromkeys(foods, 1) | dict.fromkeys(others, 2)}
    )
    marked = [f"We saw the [{w}]." for w in foods[1:]] + [f"We saw the {w}." for w in others[1:]]
    crf = trained(
        parser_nlp, [example(parser_nlp, text) for text in marked], classes, threshold=0.5
    )
    assert found(crf(parser_nlp("We saw the soup. We saw the road."))) == [("soup", "aspect")]


def last_letter(tokens):
    return {"last letter": [token.text[-1] for token in tokens.doc]}


def test_features_can_be_added_and_removed(parser_nlp, crf):
    spacy.registry.misc.register("test.last_letter.v1", func=lambda: last_letter)
    features = dict.fromkeys(["word", "shape", "tag", "dependency", "lexicon", "cluster"])
    features["own"] = {"@misc": "test.last_letter.v1"}
    marked = ["We saw the [box].", "We saw the [fox].", "We saw the dog."]
    own = trained(parser_nlp, [example(parser_nlp, text) for text in marked], features=features)
    doc = parser_nlp("Wax and dog")
    assert found(own(doc)) == [("Wax", "aspect")]
    with pytest.raises(ValueError, match=r"other features.*last letter"):
        crf.from_bytes(own.to_bytes())(doc)


@pytest.mark.parametrize("text", ["", " \n\t "])
def test_blank_text_has_no_terms(parser_nlp, crf, text):
    assert found(crf(parser_nlp(text))) == []


def test_a_sentence_is_tagged_alike_in_a_long_text(parser_nlp, crf):
    sentence = parser_nlp("The battery life is short.")
    long_text = Doc.from_docs([sentence] * 2000, exclude=["tensor", "user_data"])
    alone = [term.confidence for term in crf.predict(sentence)]
    assert [term.confidence for term in crf.predict(long_text)] == pytest.approx(alone * 2000)


def test_needs_a_parse_and_english(parser_nlp, crf):
    with pytest.raises(ValueError, match=r"Put a tagger and .*a parser"):
        crf(parser_nlp.make_doc("The screen is bright."))
    with pytest.raises(ValueError, match="English only"):
        spacy.blank("fr").add_pipe("aspect_crf")


def test_span_probabilities_equal_those_of_enumerating_every_path():
    rng, length, labels = np.random.default_rng(0), 7, ["first", "second"]
    states = chain_states(labels)
    columns = {"position": np.arange(length, dtype=np.uint64)}
    emissions, transitions = rng.normal(size=(length, 5)) * 2, rng.normal(size=(5, 5))
    keys = np.append(np.uint64(0), feature_keys(columns)[0])
    crf = SpanCRF([labels], ["position"], keys, np.vstack([np.zeros(5), emissions]), transitions)
    paths = {}
    for path in itertools.product(range(5), repeat=length):
        tags = ["O", *(states[state] for state in path), "O"]
        if all(b[0] != "I" or a[2:] == b[2:] for a, b in itertools.pairwise(tags)):
            score = emissions[range(length), path].sum() + transitions[path[:-1], path[1:]].sum()
            paths[tuple(tags[1:])] = np.exp(score)
    spans = crf.find_spans(columns, np.arange(length) == 0, threshold=0.01)
    assert len(spans) > 1
    for start, end, label, probability in spans:
        wanted = (f"B-{label}", *[f"I-{label}"] * (end - start - 1))
        mass = sum(w for p, w in paths.items() if p[start:end] == wanted and p[end] != f"I-{label}")
        assert probability == pytest.approx(mass / sum(paths.values()), rel=1e-4)


def test_the_tagger_takes_other_labels():
    columns, starts = {"word": np.arange(1, 6, dtype=np.uint64)}, np.arange(5) == 0
    spans = [(0, 2, "entity"), (2, 3, "predicate"), (4, 5, "entity")]
    texts = [TaggedText(columns, starts, [bio_tags(5, spans)])] * 10
    crf = train_crf(texts, [["entity", "predicate"]], l1=0.0, l2=0.1, iterations=50)
    assert [span[:3] for span in crf.find_spans(columns, starts, 0.5)] == spans
