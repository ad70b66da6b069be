"""Learns the shipped lexicon from labelled expressions and star ratings, with VADER as a prior."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import mean

from spacy.tokens import Doc, Token

from ..annotations import layers
from ..components.shifters import ShifterScope, Shifting
from ..english import word_class
from ..learning.lexicon import ANY, LearnedLexicon

Word = tuple[str, str]  # Lemma and part of speech.

_CLASSES = ("ADJ", "ADV", "VERB", "NOUN")
_SIGN = {"positive": 1, "negative": -1, "neutral": 0}
MIN_SCORE = 0.12
MIN_RATED_USES = 12
# How often a word is expected to be marked as an expression, before its uses are counted.
_EXPECTED_RATE = {"ADJ": 0.5, "ADV": 0.25, "VERB": 0.2, "NOUN": 0.2}
# Without a prior, a marked noun or verb is often just a word of a longer phrase.
_SURENESS = {"ADJ": 1.0, "ADV": 0.6, "VERB": 0.5, "NOUN": 0.2}
_FULL_RATE = 0.25
_PRIOR_USES = 6


def priors(word_lists: Iterable[Path]) -> dict[str, float]:
    """VADER's graded valences, and Hu and Liu's lists for the words that it lacks."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    scores = {
        word: 0.55 if "positive" in path.name else -0.55
        for path in word_lists
        for word in path.read_text("utf-8").split("\n")
        if word.isalpha()
    }
    for word, valence in SentimentIntensityAnalyzer().lexicon.items():
        if word.isalpha() and len(word) > 2:
            graded = math.copysign(min(0.15 + abs(valence) / 4, 1), valence)
            # The lists were made for reviews, so a word that they lack is less surely an opinion.
            scores[word] = mean([graded, graded, scores[word]]) if word in scores else graded * 0.7
    return scores


def induce(
    labelled: Iterable[Doc], rated: Iterable[Doc], prior: Mapping[str, float]
) -> LearnedLexicon:
    uses, votes, aspect_votes = _count_labels(labelled)
    leanings = _rating_leanings(rated)
    words: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for word in {*votes, *leanings, *(word for word in uses if word[0] in prior)}:
        lemma, pos = word
        words[lemma][pos] = _score(
            pos, prior.get(lemma), votes.get(word, []), uses[word], leanings.get(word)
        )
    for lemma, score in prior.items():
        seen = words[lemma].values()
        # Taggers err on fragments, so a word that always judges does so under any tag.
        words[lemma][ANY] = min(seen, key=abs) if seen else round(score * 0.8, 2)
    for lemma, scores in words.items():
        if ANY not in scores and len(votes.get((lemma, "ADJ"), ())) > 2:
            scores[ANY] = min(scores.values(), key=abs)
    by_aspect: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (word, aspect), signs in aspect_votes.items():
        general = words[word[0]].get(word[1], 0)
        if len(signs) >= 2 and abs(mean(signs)) >= 0.7 and general * mean(signs) < 0.25:
            by_aspect[word[0]][aspect] = round(0.55 * mean(signs), 2)
    kept = {
        lemma: {pos: s for pos, s in scores.items() if pos == ANY or s != scores.get(ANY, 0)}
        for lemma, scores in words.items()
        if any(scores.values())
    }
    return {"words": kept, "by_aspect": dict(by_aspect)}


def _score(
    pos: str, prior: float | None, votes: list[int], uses: int, leaning: float | None
) -> float:
    """A weighted mean of the three signals, scaled down for a word that is seldom an opinion."""
    strength = max(abs(prior or 0), 0.6)
    signals = [
        (prior, 3),
        (mean(votes) * strength if votes else None, min(len(votes), 8)),
        (leaning, 2),
    ]
    present = [(value, weight) for value, weight in signals if value is not None]
    polarity = sum(v * w for v, w in present) / (sum(w for _, w in present) + (prior is None))
    is_likely = prior is not None or (pos == "ADJ" and abs(leaning or 0) > 0.4 and bool(votes))
    rate = (len(votes) + _PRIOR_USES * _EXPECTED_RATE[pos] * is_likely) / (uses + _PRIOR_USES)
    rate *= _SURENESS[pos] if prior is None else 1
    score = polarity * min(rate / _FULL_RATE, 1) ** 0.5
    return round(score, 2) if abs(score) >= MIN_SCORE and (is_likely or len(votes) > 1) else 0.0


def _word(token: Token) -> Word:
    """Comparatives keep their spelling: "better" is no form of "well" to a reader."""
    return token.lower_ if token.pos_ in ("ADJ", "ADV") else token.lemma_.lower(), token.pos_


def _count_labels(
    docs: Iterable[Doc],
) -> tuple[Counter[Word], dict[Word, list[int]], dict[tuple[Word, str], list[int]]]:
    uses: Counter[Word] = Counter()
    votes, aspect_votes = defaultdict(list), defaultdict(list)
    scope = ShifterScope("shifter_scope")
    for doc in docs:
        uses.update(_word(token) for token in doc if token.pos_ in _CLASSES)
        shifting = Shifting(scope(doc))
        for opinion in layers.opinions.get(doc):
            content = [t for t in opinion.expression or () if t.pos_ in _CLASSES and t.is_alpha]
            if len(content) != 1:
                continue
            shift, word = shifting.on(content[0]), _word(content[0])
            if not (shift.counterfactual or shift.has("excess") or shift.has("sufficiency")):
                sign = _SIGN[opinion.sentiment] * (-1 if shift.negated else 1)
                votes[word].append(sign)
                if opinion.target:
                    aspect_votes[word, opinion.target.root.lemma_.lower()].append(sign)
    return uses, dict(votes), dict(aspect_votes)


def _rating_leanings(docs: Iterable[Doc]) -> dict[Word, float]:
    """The smoothed log odds of a word in liked against disliked reviews, squashed."""
    negators = word_class("function_words", "negator") | {"too"}
    counts: dict[str, Counter[Word]] = {"positive": Counter(), "negative": Counter()}
    for doc in docs:
        tone = layers.get_sentiment(doc)
        if tone and tone.label in counts:
            negated = {
                token.i + gap for token in doc if token.lower_ in negators for gap in (1, 2, 3)
            }
            counts[tone.label].update(
                _word(t) for t in doc if t.pos_ in _CLASSES and t.is_alpha and t.i not in negated
            )
    liked, disliked = counts.values()
    balance = (disliked.total() + 1) / (liked.total() + 1)
    return {
        word: 0.7 * math.tanh(math.log((liked[word] * balance + 2) / (disliked[word] + 2)) / 1.2)
        for word in liked | disliked
        if liked[word] + disliked[word] >= MIN_RATED_USES
    }
