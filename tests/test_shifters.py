"""A case is one line: the cue in [brackets] and its scope in {braces}."""

import re

import pytest
import spacy
from support import verdicts

import spacy_opinion


def marked(shifter):
    text = shifter.cue.doc.text
    marks = [(shifter.cue, "[]"), (shifter.scope, "{}")]
    for span, (left, right) in sorted(marks, key=lambda mark: -mark[0].start):
        text = text[: span.start_char] + left + span.text + right + text[span.end_char :]
    return text


@pytest.mark.parametrize(
    ("kind", "case"),
    [
        ("negation", "The oven is [not] {very clean}, but it works."),
        ("negation", "[Nobody] {liked the cake}."),
        ("negation", "THE BED [WASN'T] {SOFT}."),
        ("negation", "It is [neither] {light nor strong}."),
        ("negation", "I do[n’t] {think it is worth the money}."),
        ("negation", "It came [without] {a cable}."),
        ("negation", "I did [not] {buy it} because it was red."),
        ("presupposition", "The light [barely] {reaches the desk}."),
        ("reversal", "The film [fails to] {surprise}."),
        ("reversal", "The sauce [lacks] {depth}."),
        ("modal", "The strap [could] {be softer}."),
        ("intensifier", "The soup is [extremely] {good}."),
        ("intensifier", "I could[n't] {be happier}."),
        ("intensifier", "I can[not] {thank them enough}."),
        ("diminisher", "It is [a bit] {slow}."),
        ("excess", "The tea is [too] {sweet}."),
        ("sufficiency", "The bag is {big} [enough]."),
        ("contrast", "[Although] {the room is small}, we slept well."),
        ("condition", "[If] {the sound is good}, I will keep it."),
        ("question", "{Is the screen bright}[?]"),
        ("wish", "I [hope] {the battery is good}."),
    ],
)
def test_scopes(nlp, kind, case):
    doc = nlp(re.sub(r"[][{}]", "", case))
    assert case in [marked(shifter) for shifter in doc._.shifters if shifter.kind == kind]


@pytest.mark.parametrize(
    "text",
    ["It is not only light.", "No doubt it sells.", "We stopped at a farm.", "I like it too."],
)
def test_lookalikes_do_not_shift(nlp, text):
    assert nlp(text)._.shifters == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("If the screen is gorgeous, I will keep it.", []),
        ("Is the keyboard comfortable?", []),
        ("I hope the staff are friendly.", []),
        ("Why is the app so slow?", [("app", "negative")]),
        ("I want to say the food was amazing.", [("food", "positive")]),
        ("The menu is not good.", [("menu", "negative")]),
        ("The menu is not bad at all.", [("menu", "positive")]),
        ("I don't think the hinge is sturdy.", [("hinge", "negative")]),
    ],
)
def test_both_presets_keep_only_what_is_asserted(either_preset, text, wanted):
    assert verdicts(either_preset(text)) == wanted


def test_both_presets_report_shifters_and_grade_by_them(either_preset):
    texts = (f"The bed is {cue}comfortable." for cue in ("fairly ", "", "extremely ", "not "))
    opinions = [either_preset(text)._.opinions[0] for text in texts]
    cues = [[cue.text for cue in opinion.shifters] for opinion in opinions]
    assert cues == [["fairly"], [], ["extremely"], ["not"]]
    assert opinions[3].score < 0 < opinions[0].score < opinions[1].score < opinions[2].score


def test_a_description_inside_a_negation_is_not_negated(either_preset):
    doc = either_preset("We did not have time for the wonderful garden.")
    (opinion,) = [o for o in doc._.opinions if o.aspect == "garden"]
    assert (opinion.sentiment, opinion.shifters) == ("positive", ())


def test_users_cues_are_saved(tmp_path):
    nlp = spacy_opinion.load(preset="classic")
    cues = tmp_path / "cues.txt"
    cues.write_text("# Ours\nnegation: Nae, in no sense\nnone: hardly\n")
    nlp.get_pipe("shifter_scope").initialize(cues=cues)
    cues.write_text("negation: nae\nnegtion: nope\n")
    with pytest.raises(ValueError, match="line 2: 'negtion'"):
        nlp.get_pipe("shifter_scope").initialize(cues=cues)
    nlp.to_disk(tmp_path / "saved")
    saved = spacy.load(tmp_path / "saved")
    (opinion,) = saved("The menu is in no sense good.")._.opinions
    assert (opinion.sentiment, opinion.shifters[0].text) == ("negative", "in no sense")
    assert saved("It hardly rained.")._.shifters == []
