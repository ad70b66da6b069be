import json
import pickle

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_opinion.annotations import layers
from spacy_opinion.annotations.records import Term

# Only "great" is a seed, and each link is needed to reach the next.
CHAIN = ["The handle is heavy.", "The screen is heavy.", "The screen is great."]
OWN_RULE = {
    "rule": "thanks_to",
    "pattern": [
        {"RIGHT_ID": "link", "RIGHT_ATTRS": {"LOWER": "for"}},
        {"LEFT_ID": "link", "REL_OP": ";*", "RIGHT_ID": "opinion", "RIGHT_ATTRS": {"TAG": "JJ"}},
        {"LEFT_ID": "link", "REL_OP": ">", "RIGHT_ID": "aspect", "RIGHT_ATTRS": {"DEP": "pobj"}},
    ],
}


def make(nlp, strategy="double_propagation", **settings):
    config = {"strategy": {"@misc": f"spacy_opinion.{strategy}.v1", **settings}}
    return nlp.create_pipe("double_propagation", config=config)


def learn(nlp, texts, component=None, **settings):
    component = component or make(nlp, **settings)
    return {term.text: term for term in component.fit(nlp.pipe(texts)).terms}


def aspects(terms):
    return {text for text, term in terms.items() if term.kind == "aspect"}


@pytest.fixture
def fitted(parser_nlp):
    texts = ["The battery life is great.", "The screen is nice and bright."] * 2
    return make(parser_nlp).fit(parser_nlp.pipe(texts))


@pytest.mark.parametrize(
    ("text", "aspect", "rule"),
    [
        ("It has an excellent screen.", "screen", "modifier"),
        ("The handles are terrible.", "handle", "predicate"),
        ("The room is small and dirty.", "room", "second_predicate"),
        ("The pool is a great addition.", "pool", "predicate_noun"),
        ("I love the garden.", "garden", "object"),
        ("The motor failed.", "motor", "subject"),
        ("The camera works well.", "camera", "manner"),
        ("I am happy with the price.", "price", "complement"),
        ("I love the soup and the bread.", "bread", "conjoined_aspects"),
        ("The room is great. The room has a balcony.", "balcony", "possession"),
    ],
)
def test_each_rule_finds_its_aspect(parser_nlp, text, aspect, rule):
    assert learn(parser_nlp, [text] * 2)[aspect].rule == rule


def test_propagates_to_a_fixed_point_and_says_how(parser_nlp):
    terms = learn(parser_nlp, CHAIN * 2)
    assert {text: (term.source, term.sentence) for text, term in terms.items()} == {
        "great": (None, None),
        "screen": ("great", CHAIN[2]),
        "heavy": ("screen", CHAIN[1]),
        "handle": ("heavy", CHAIN[0]),
    }
    assert terms["screen"].count == 4
    assert learn(parser_nlp, CHAIN[:2] * 2) == {}


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("The room was nice and quiet.", "positive"),
        ("The room was dirty and quiet.", "negative"),
        ("The room was nice but quiet.", "negative"),
        ("The room was dirty but quiet.", "positive"),
        ("The room was not nice but quiet.", "positive"),
    ],
)
def test_conjunctions_give_a_new_word_its_polarity(parser_nlp, text, polarity):
    assert learn(parser_nlp, [text] * 3)["quiet"].polarity == polarity


def test_a_review_lends_its_view_of_an_aspect(parser_nlp):
    texts = ["The bed is great. The bed is soft.", "The bed is awful. The bed is hard."]
    terms = learn(parser_nlp, texts * 3)
    assert (terms["soft"].polarity, terms["hard"].polarity) == ("positive", "negative")


def test_an_aspect_has_the_mean_opinion_of_it(parser_nlp):
    terms = learn(parser_nlp, ["The bed is good.", "The shower is not good."])
    assert (terms["bed"].polarity, terms["shower"].polarity) == ("positive", "negative")


def test_builds_multi_word_aspects(parser_nlp):
    texts = ["The battery life is great.", "The remote control is great.", "It has a nice strap."]
    assert aspects(learn(parser_nlp, texts * 3)) == {"battery life", "remote control", "strap"}


def test_prunes_vague_rare_and_seldom_judged_nouns(parser_nlp):
    texts = ["It is a great thing.", "The screen is great."] * 2 + ["The strap is great."]
    texts += ["The kitchen is great."] + ["We sat in the kitchen."] * 9
    assert aspects(learn(parser_nlp, texts)) == {"screen", "strap", "kitchen"}
    assert aspects(learn(parser_nlp, texts, min_count=2, min_share=0.2)) == {"screen"}


def test_frequent_nouns_need_support_and_a_life_of_their_own(parser_nlp):
    texts = ["We measured the battery life."] * 3 + ["We replaced the battery."] * 3
    terms = learn(parser_nlp, [*texts, "I love the strap."], strategy="frequent_nouns")
    assert set(terms) == {"battery life", "battery"}
    assert (terms["battery"].rule, terms["battery"].sentence) == ("frequent_noun", texts[0])


def test_marks_what_it_learned_and_changes_no_state(parser_nlp, fitted):
    before = fitted.to_bytes()
    doc = fitted(fitted(parser_nlp("The screens are bright and the strap is great.")))
    terms = layers.propagated_terms.get(doc)
    assert [term.span.text for term in terms] == ["screens", "bright", "great"]
    assert terms[1].score > 0
    assert [span.text for span in doc._.aspects] == ["screens"]
    assert fitted.to_bytes() == before


def test_the_crfs_aspects_come_first(parser_nlp, fitted):
    doc = parser_nlp("The battery life and the screen are fine.")
    layers.crf_terms.set(doc, [Term(span=doc[1:2], kind="aspect")])
    assert [span.text for span in fitted(doc)._.aspects] == ["battery", "screen"]


def test_initialize_parses_its_examples_and_takes_seeds(parser_nlp):
    component = make(parser_nlp)
    examples = [Example.from_dict(parser_nlp.make_doc("The crust is soggy."), {})]
    component.initialize(lambda: examples, nlp=parser_nlp, seeds={"Soggy": -0.8})
    assert [(term.text, term.score) for term in component.terms] == [
        ("crust", -0.8),
        ("soggy", -0.8),
    ]
    with pytest.raises(ValueError, match="from -1 to 1"):
        component.add_seeds({"crisp": 3})


def test_added_patterns_are_used_and_saved(parser_nlp, fitted, tmp_path):
    texts, path = ["It is great for the price."], tmp_path / "rules.jsonl"
    assert not aspects(learn(parser_nlp, texts))
    path.write_text(json.dumps(OWN_RULE))
    fitted.add_patterns(path)
    fitted.add_patterns(path)
    fitted.to_disk(tmp_path / "saved")
    path.unlink()
    loaded = make(parser_nlp).from_disk(tmp_path / "saved")
    assert loaded.terms == pickle.loads(pickle.dumps(fitted)).terms == fitted.terms
    price = learn(parser_nlp, texts, loaded)["price"]
    assert (price.rule, price.confidence) == ("thanks_to", 0.5)


def with_last_node(**changes):
    *nodes, last = OWN_RULE["pattern"]
    return json.dumps({**OWN_RULE, "pattern": [*nodes, {**last, **changes}]}).encode()


@pytest.mark.parametrize(
    "line",
    [
        b"{not json",
        b"[]",
        json.dumps({**OWN_RULE, "weight": "heavy"}).encode(),
        b"\xff\xfe\xfd",
        b'{"rule": "empty", "pattern": []}',
        b'{"rule": "numbers", "pattern": [1, 2]}',
        with_last_node(REL_OP="?!"),
        with_last_node(LEFT_ID="nowhere"),
        with_last_node(RIGHT_ID="unnamed"),
        with_last_node(RIGHT_ID=["aspect"]),
        with_last_node(RIGHT_ATTRS="noun"),
        with_last_node(RIGHT_ATTRS={"COLOUR": "red"}),
        with_last_node(RIGHT_ATTRS={"LOWER": {"REGEX": "("}}),
        with_last_node(RIGHT_ATTRS={"OP": "+"}),
    ],
)
def test_a_malformed_pattern_is_refused_with_its_line(tmp_path, line):
    path = tmp_path / "rules.jsonl"
    path.write_bytes(json.dumps(OWN_RULE).encode() + b"\n\n" + line)
    with pytest.raises(ValueError, match=r"rules\.jsonl, line 3: "):
        make(spacy.blank("en")).add_patterns(path)


@pytest.mark.parametrize("text", ["", " \n\t "])
@pytest.mark.parametrize("strategy", ["double_propagation", "frequent_nouns"])
def test_blank_text_teaches_and_yields_nothing(parser_nlp, fitted, text, strategy):
    assert learn(parser_nlp, [text], strategy=strategy) == {}
    assert fitted(parser_nlp(text))._.aspects == []


def test_a_run_on_sentence_is_skipped_and_its_neighbours_are_not(parser_nlp):
    size = 3000
    run_on = Doc(
        parser_nlp.vocab,
        words=["nice", "lamp"] * size,
        lemmas=["nice", "lamp"] * size,
        tags=["JJ", "NN"] * size,
        deps=["amod", "ROOT"] + ["amod", "conj"] * (size - 1),
        heads=[head for i in range(size) for head in (2 * i + 1, 1)],
    )
    doc = Doc.from_docs(
        [run_on, parser_nlp("The screen is great.")], exclude=["tensor", "user_data"]
    )
    terms = make(parser_nlp).fit([doc]).terms
    assert [term.text for term in terms if term.kind == "aspect"] == ["screen"]


def test_needs_a_parse_and_english(parser_nlp, fitted):
    doc = parser_nlp.make_doc("The screen is great.")
    with pytest.raises(ValueError, match=r"Put a tagger and .*a parser"):
        fitted(doc)
    with pytest.raises(ValueError, match=r"Put a tagger and .*a parser"):
        fitted.fit([doc])
    with pytest.raises(ValueError, match="English only"):
        spacy.blank("de").add_pipe("double_propagation")
