import datetime

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from support import verdicts

POSITIVE, NEGATIVE = "positive", "negative"


@pytest.mark.parametrize("style", [str, str.lower, str.upper, lambda t: t.replace(".", "")])
def test_each_aspect_gets_its_own_polarity(nlp, style):
    doc = nlp(style("The pillows were comfortable. The carpet was dirty. We loved the breakfast."))
    assert verdicts(doc) == [("pillow", POSITIVE), ("carpet", NEGATIVE), ("breakfast", POSITIVE)]
    assert [o.expression.text.lower() for o in doc._.opinions] == ["comfortable", "dirty", "loved"]


def test_metadata_completes_the_quintuple(either_preset):
    doc = either_preset.make_doc("The hinge is flimsy.")
    doc._.review = {"author": "kim", "date": "2024-03-15", "entity": "Slate 13"}
    (opinion,) = either_preset(doc)._.opinions
    assert opinion.quintuple == ("Slate 13", "hinge", NEGATIVE, "kim", datetime.date(2024, 3, 15))
    assert (opinion.kind, opinion.group) == ("direct", "hinge")
    assert -1 <= opinion.score < 0 < opinion.confidence <= 1
    assert either_preset(doc.text)._.opinions[0].quintuple == (
        None,
        "hinge",
        NEGATIVE,
        "AUTHOR",
        None,
    )


def test_reviews_keep_their_authors_when_run_as_one_doc(either_preset):
    docs = [either_preset.make_doc("The hinge is flimsy.") for _ in range(3)]
    docs[0]._.review, docs[2]._.review = {"author": "kim"}, {"author": "lee"}
    assert [o.holder for o in either_preset(Doc.from_docs(docs))._.opinions] == [
        "kim",
        "AUTHOR",
        "lee",
    ]


@pytest.mark.parametrize("words", ["wasn't fresh", "wasn’t fresh", "didn't work", "doesnt fit"])
def test_an_expression_never_starts_inside_a_contraction(nlp, words):
    (opinion,) = nlp(f"The filling {words}.")._.opinions
    assert opinion.expression.text in (words, words.split()[-1])
    assert opinion.sentiment == NEGATIVE


@pytest.mark.parametrize(("least", "wanted"), [(0.4, [(None, "flimsy", NEGATIVE)]), (1.1, [])])
def test_a_sure_expression_outlives_its_pairs(least, wanted):
    thresholds = {"pair": 1.1, "target": 1.1, "sentence": 1.1, "expression": least}
    config = {"components.opinion_extractor.thresholds": thresholds}
    nlp = spacy.load("spacy_opinion", config=config, exclude=["lexicon_scorer", "opinion_linker"])
    opinions = nlp("The hinge is flimsy.")._.opinions
    assert [(o.target, o.expression.text, o.sentiment) for o in opinions] == wanted


def test_implicit_target(either_preset):
    (opinion,) = either_preset("Absolutely fantastic!")._.opinions
    assert (opinion.target, opinion.aspect, opinion.sentiment) == (None, "GENERAL", POSITIVE)


def test_implied_opinion(nlp):
    (opinion,) = nlp("The knob fell into the sink after two days.")._.opinions
    assert (opinion.aspect, opinion.sentiment, opinion.kind) == ("knob", NEGATIVE, "implied")


@pytest.mark.parametrize("text", ["", " ", "\n\t \n", "I bought it in March for my brother."])
def test_no_opinions(either_preset, text):
    doc = either_preset(text)
    assert doc._.opinions == []
    assert doc._.sentiment.subjectivity < 0.5


def test_given_targets_get_exactly_one_opinion_each(either_preset):
    doc = either_preset.make_doc(
        "We got there on Monday. The pasta was fresh and tasty, the wine was awful."
    )
    doc.spans["given_targets"] = [doc[4:5], doc[7:8], doc[14:15], doc[7:8]]
    assert verdicts(either_preset(doc)) == [
        ("monday", "neutral"),
        ("pasta", POSITIVE),
        ("wine", NEGATIVE),
    ]


def test_given_targets_may_overlap_and_outlast_retokenising(either_preset):
    doc = either_preset.make_doc("Well now, the battery life is awful.")
    doc.spans["given_targets"] = [doc[4:5], doc[4:6]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert [o.target.text for o in either_preset(doc)._.opinions] == ["battery", "battery life"]


def test_sentences_have_their_own_sentiment_and_opinions(either_preset):
    doc = either_preset("The pizza was wonderful. The waiter was horribly rude.")
    first, second = doc.sents
    assert (first._.sentiment.label, second._.sentiment.label) == (POSITIVE, NEGATIVE)
    assert second[1:3]._.sentiment == second._.sentiment
    assert second._.sentiment.subjectivity > 0.5
    assert (verdicts(first), verdicts(second)) == ([("pizza", POSITIVE)], [("waiter", NEGATIVE)])
    assert [verdicts(aspect) for aspect in doc._.aspects] == [verdicts(first), verdicts(second)]


def test_unjudged_aspects_and_the_span_group():
    config = {"components.opinion_extractor.spans_key": "sc"}
    doc = spacy.load("spacy_opinion", config=config)("We ordered the salmon. The fries were soggy.")
    assert [span.text for span in doc.spans["sc"]] == [span.text for span in doc._.aspects]
    assert [span.text for span in doc._.aspects] == ["salmon", "fries"]
    assert verdicts(doc) == [("fry", NEGATIVE)]


@pytest.mark.parametrize(
    "before",
    [
        "We got there on a Friday. " * 600,
        "we drove and " * 1700,
        "🎉" * 20_000 + " ",
        "x" * 50_000 + " ",
    ],
    ids=["long text", "long sentence", "emoji flood", "long token"],
)
def test_awkward_text_is_read_to_the_end(either_preset, before):
    text = before + "The mattress was awful."
    doc = either_preset(text)
    assert doc.text == text
    last = doc._.opinions[-1]
    assert (last.target.start_char, last.sentiment) == (text.index("mattress"), NEGATIVE)


def test_a_long_text_loses_no_opinion_between_windows(nlp):
    found = verdicts(nlp("The bread was delicious. The coffee was terrible. " * 300))
    assert found == [("bread", POSITIVE), ("coffee", NEGATIVE)] * 300


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text(max_size=6) | st.sampled_from([" great screen ", "\x00", "\r\n", "!" * 150]))
)
def test_any_text_keeps_its_offsets(nlp, parts):
    text = "".join(parts)
    doc = nlp(text)
    assert doc.text == text
    for opinion in doc._.opinions:
        for span in filter(None, (opinion.target, opinion.expression)):
            assert text[span.start_char : span.end_char] == span.text == span.text.strip()


@pytest.mark.parametrize("style", [str, str.lower, str.upper])
def test_own_syntax(nlp, style):
    doc = nlp(style("The batteries were draining quickly so we returned them"))
    assert [t.lemma_ for t in doc[:4]] == ["the", "battery", "be", "drain"]
    assert [(t.pos_, t.dep_) for t in doc[1:3]] == [("NOUN", "nsubj"), ("AUX", "aux")]
