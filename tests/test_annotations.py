import dataclasses
import datetime
import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from support import plain, run_python

from spacy_opinion import Comparison, Intent, Opinion, Sentiment

VOCAB = spacy.Vocab()
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@st.composite
def annotated_docs(draw):
    words = draw(st.lists(st.text("abé😍'.", min_size=1, max_size=4), min_size=1, max_size=10))
    doc = Doc(VOCAB, words=words, spaces=[draw(st.booleans()) for _ in words])
    spans = st.lists(st.integers(0, len(doc)), min_size=2, max_size=2, unique=True).map(
        lambda ends: doc[min(ends) : max(ends)]
    )
    opinions = st.builds(
        Opinion,
        sentiment=st.sampled_from(["positive", "negative"]),
        target=spans,
        expression=st.none() | spans,
        shifters=st.lists(spans, max_size=2).map(tuple),
        time=st.none() | st.dates(),
    )
    written = draw(st.lists(opinions, max_size=4))
    doc._.opinions = written
    return doc, sorted(written, key=lambda opinion: opinion.target.start)


@seeded
@given(annotated_docs())
def test_records_come_back_whole_and_in_text_order(annotated):
    doc, written = annotated
    stored = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes())
    for copy in (doc, Doc(VOCAB).from_bytes(doc.to_bytes()), *stored.get_docs(VOCAB)):
        assert plain(copy._.opinions) == plain(written)


@seeded
@given(annotated_docs(), annotated_docs(), st.booleans())
def test_merging_shifts_offsets(first, second, whitespace):
    merged = Doc.from_docs([first[0], second[0]], ensure_whitespace=whitespace)
    tail = merged[len(first[0]) :]
    assert plain(merged[: len(first[0])]._.opinions) == plain(first[1])
    assert plain(tail._.opinions, tail.start_char) == plain(second[1])


@seeded
@given(annotated_docs(), st.data())
def test_a_part_keeps_exactly_the_opinions_inside_it(annotated, data):
    doc, written = annotated
    start = data.draw(st.integers(0, len(doc) - 1))
    part = doc[start : data.draw(st.integers(start + 1, len(doc)))]
    inside = [
        o
        for o in written
        if all(
            part.start <= span.start and span.end <= part.end
            for span in (o.target, o.expression, *o.shifters)
            if span
        )
    ]
    found = part.as_doc(copy_user_data=True)._.opinions
    assert plain(found) == plain(inside, part.start_char)


@seeded
@given(annotated_docs())
def test_merged_tokens_widen_spans(annotated):
    doc, written = annotated
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:])
    assert [o.target.text for o in doc._.opinions] == [doc[0].text] * len(written)


@pytest.fixture
def doc():
    return spacy.blank("en")("Tea beats coffee. Add milk.")


def test_comparisons_and_intents(doc):
    comparison = Comparison(
        first=("Tea",), first_spans=(doc[:1],), predicate=doc[1:2], kind="non_equal"
    )
    intent = Intent(kind="request", span=doc[4:6])
    doc._.comparisons, doc._.intents = [comparison], [intent]
    assert (doc._.comparisons, doc._.intents) == ([comparison], [intent])
    assert (doc[4:]._.comparisons, doc[4:]._.intents) == ([], [intent])


def test_an_unprocessed_doc_is_empty(doc):
    assert (doc._.opinions, doc._.review, doc._.sentiment, doc._.topics) == ([], {}, None, None)


def test_nothing_can_be_edited_in_vain(doc):
    doc._.review = {"author": "kim"}
    with pytest.raises(TypeError, match="Assign it whole"):
        doc._.review["author"] = "lee"
    with pytest.raises(AttributeError, match="read-only"):
        doc[:2]._.opinions = []
    with pytest.raises(dataclasses.FrozenInstanceError):
        Opinion(sentiment="positive").sentiment = "negative"
    assert pickle.loads(pickle.dumps(doc._.review)) == {"author": "kim"}


def test_review_is_normalised(doc):
    doc._.review = {"date": datetime.datetime(2024, 3, 15, 9), "author": " ", "rating": 4}
    assert doc._.review == {"date": "2024-03-15", "rating": 4}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("date", "03/04/2024"),
        ("date", "2024-02-30"),
        ("date", 2024),
        ("rating", "five"),
        ("rating", float("nan")),
        ("rating", True),
        ("author", ["kim"]),
        ("author", "\ud83d"),
        ("entity", 7),
        ("auther", "kim"),
    ],
    ids=ascii,
)
def test_invalid_review_names_the_field_and_keeps_the_old_one(doc, field, value):
    doc._.review = {"author": "kim"}
    with pytest.raises(ValueError, match=field):
        doc._.review = {field: value}
    assert doc._.review == {"author": "kim"}


def test_a_merged_doc_averages_sentiment_and_keeps_shared_metadata():
    docs = [Doc(VOCAB, words=[word]) for word in ("good", "poor")]
    for doc, score, author in zip(docs, (0.9, -0.1), "ab", strict=True):
        doc._.sentiment = Sentiment.from_score(score, 1.0)
        doc._.review = {"author": author, "entity": "Tea"}
    merged = Doc.from_docs(docs)
    assert merged._.sentiment == Sentiment("positive", 0.4, 1.0)
    assert merged._.review == {"entity": "Tea"}


def test_a_later_format_is_refused(doc):
    doc._.aspects = [doc[:1]]
    for records in doc.user_data.values():
        records[0]["version"] += 1
    with pytest.raises(ValueError, match="Upgrade"):
        doc._.aspects  # noqa: B018


def test_a_users_own_extension_is_left_alone():
    script = """
import spacy
spacy.tokens.Doc.set_extension("sentiment", default="mine")
doc = spacy.load("spacy_opinion")("The screen is great.")
print(doc._.sentiment, doc._.opinions[0].sentiment)
"""
    assert run_python("-c", script).split() == ["mine", "positive"]
