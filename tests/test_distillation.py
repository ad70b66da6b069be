"""Teaching a student, and the rewritten text that makes it robust."""

import json
import random
import zipfile
from itertools import product

import spacy
from spacy.tokens import DocBin
from thinc.api import fix_random_seed

from spacy_opinion.training import reader, teaching
from spacy_opinion.training.calibration import calibration_error
from spacy_opinion.training.contrasts import contrasts
from spacy_opinion.training.labelled import Label, LabelledText
from spacy_opinion.training.leaks import HeldOut
from spacy_opinion.training.references import annotate
from spacy_opinion.training.typing_styles import carelessly_typed
from spacy_opinion.training.variations import variations

REVIEWS = [
    "The screen is gorgeous but the speakers are awful.",
    "The staff were rude. The breakfast was delicious.",
    "The Canon has a better lens than the Nikon.",
    "We arrived on Monday.",
]


def findings(doc):
    opinions = [(str(o.target), str(o.expression), o.sentiment) for o in doc._.opinions]
    return opinions, [(c.first, c.second, c.preferred) for c in doc._.comparisons]


def test_new_heads_learn_what_the_teacher_finds_from_unlabelled_text(nlp, parser_nlp, tmp_path):
    fix_random_seed(0)
    texts = [*REVIEWS[:-1], REVIEWS[-1] + " This one is held out."]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
    held_out = HeldOut(["this one is held out"])
    texts = teaching.training_reviews([tmp_path / "a.jsonl"], held_out, words=100)
    teaching.write_lessons(nlp, parser_nlp, texts, tmp_path / "taught", emotions=False)
    (shard,) = (tmp_path / "taught").iterdir()
    assert sum("held out" in doc.text for doc in DocBin().from_disk(shard).get_docs(nlp.vocab)) == 0

    student = spacy.load("spacy_opinion")
    examples = list(reader.corpus(tmp_path / "taught")(student))
    extractor = student.get_pipe("opinion_extractor")
    extractor.initialize(lambda: examples)
    assert findings(student(REVIEWS[0])) != findings(nlp(REVIEWS[0]))
    optimizer = student.create_optimizer()
    student.get_pipe("opinion_encoder").update(examples)
    for _ in range(150):
        extractor.update(examples, sgd=optimizer)
    assert [findings(student(text)) for text in REVIEWS] == [findings(nlp(t)) for t in REVIEWS]


def triplets(item):
    return {
        (item.text[slice(*label.target)], item.text[slice(*label.expression)], label.sentiment)
        for label in item.labels
    }


def test_contrasts_keep_their_labels_on_the_right_words():
    good = LabelledText("The lid is sturdy.", [Label((4, 7), (11, 17), "positive")])
    bad = LabelledText("Awful knob!", [Label((6, 10), (0, 5), "negative")])
    allowed = {
        ("lid", "sturdy", "positive"),
        ("knob", "awful", "negative"),
        ("knob", "Awful", "negative"),
    }
    denials = set()
    for seed in range(20):
        denied, *joined = contrasts([good, bad], [good, bad], random.Random(seed))
        denials.add((denied.text, *triplets(denied)))
        for item in joined:
            assert triplets(item) <= allowed
            assert {label.sentiment for label in item.labels} == {"positive", "negative"}
    assert denials == {
        ("The lid is not sturdy.", ("lid", "not sturdy", "negative")),
        ("The lid isn't sturdy.", ("lid", "isn't sturdy", "negative")),
    }


def test_variations_swap_words_of_one_tag_or_keep_one_phrase(parser_nlp):
    parsed = list(parser_nlp.pipe(["The new lid is sturdy.", "The old knob is awful."]))
    texts = set(variations(parsed, 300, random.Random(0)))
    adjectives = ("new", "old", "sturdy", "awful")
    swaps = {f"The {a} {n} is {b}." for a, n, b in product(adjectives, ("lid", "knob"), adjectives)}
    assert texts - swaps == {"The new lid", "The old knob"}
    assert "The new knob is sturdy." in texts


def test_film_reviews_are_taught_from_their_ends_and_without_held_out_lines(tmp_path):
    (tmp_path / "polarity-v2").mkdir()
    with zipfile.ZipFile(tmp_path / "polarity-v2/movie_reviews.zip", "w") as archive:
        archive.writestr("README", "no review")
        archive.writestr("pos/a.txt", "a boy finds a dog . \nit is a joy . \n")
        archive.writestr("neg/b.txt", "a ship sinks . \nso dull ! \nstay home . \n")
    found = teaching.film_sentences(tmp_path, HeldOut(["Stay home"]), words=8)
    assert [item.text for item in found] == ["It is a joy.", "A boy finds a dog."]


def test_careless_typing_changes_words_and_keeps_the_parse(parser_nlp):
    doc, rng = parser_nlp(" ".join(REVIEWS)), random.Random(0)
    seen = set()
    for _ in range(100):
        typed = carelessly_typed(doc, rng)
        assert [(t.tag_, t.dep_, t.head.i) for t in typed] == [
            (t.tag_, t.dep_, t.head.i) for t in doc
        ]
        seen |= {old.text for new, old in zip(typed, doc, strict=True) if new.text != old.text}
    assert "." in seen
    assert len(seen) > 3


def test_calibration_error_is_the_gap_between_confidence_and_being_right(nlp):
    text = "The screen is gorgeous."
    (opinion,) = nlp(text)._.opinions
    right, wrong = (
        annotate(nlp.make_doc(text), LabelledText(text, [Label((4, 10), None, sentiment)]))
        for sentiment in ("positive", "negative")
    )
    error = calibration_error(nlp, [right, wrong, wrong, wrong])
    assert abs(error - (opinion.confidence - 0.25)) < 1e-9
