"""Chooses the opinions that a Doc's scores support."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .candidates import NO_OPINION, Range
from .scores import Scores

NEUTRAL = 2
# Corpora that mark only judged targets overstate "no opinion", so it counts for less.
_UNJUDGED_AS_NEUTRAL = 0.05
# An expression this likely is kept, without a target, where doubt between targets sinks each pair.
_SURE_EXPRESSION = 0.85


@dataclass(frozen=True)
class Thresholds:
    """The least probability at which each kind of finding is reported, and for `rival`, the
    least share of the probability of an expression's best pair."""

    aspect: float = 0.35
    pair: float = 0.18
    expression: float = 0.4
    target: float = 0.5
    sentence: float = 0.85
    rival: float = 0.6
    comparison: float = 0.4
    emotion: float = 0.25


class Finding(NamedTuple):
    """`evidence` is "given" or the name of the threshold that it passed."""

    evidence: str
    place: Range
    target: Range | None
    expression: Range | None
    polarity: int
    strength: float
    probability: float


def decode(scores: Scores, thresholds: Thresholds) -> list[Finding]:
    """Pairs come first; then expressions, targets and sentences that are still unexplained."""
    sentence_of = [sentence for sentence in scores.sentences for _ in range(*sentence)]
    pairs = sorted(_pairs(scores, sentence_of), key=lambda pair: pair.probability)
    likeliest = {pair.expression: pair for pair in pairs}
    likely = [pair for pair in pairs if pair.probability >= thresholds.pair]
    findings = _without_rivals(likely, likeliest, thresholds.rival)
    paired = {finding.expression for finding in findings}
    findings = _one_for_each_given(scores, findings)
    judged = {finding.target for finding in findings}

    sure = max(_SURE_EXPRESSION, thresholds.expression)
    for expression, probability in scores.expressions.items():
        if expression not in paired:
            classes = scores.pairs[None, expression]
            finding = _finding("expression", expression, None, expression, classes, probability)
            if finding.probability >= thresholds.expression:
                findings.append(finding)
            elif probability >= sure and (best := likeliest.get(expression)):
                findings.append(best._replace(evidence="expression", place=expression, target=None))
    for target, probability in scores.targets.items():
        if target not in judged:
            classes = scores.pairs[target, None]
            finding = _finding("target", target, target, None, classes, probability)
            if finding.polarity != NEUTRAL and finding.probability >= thresholds.target:
                findings.append(finding)
    explained = {
        sentence_of[span[0]] for f in findings for span in (f.target, f.expression) if span
    }
    for sentence, tone in scores.sentences.items():
        if sentence not in explained:
            finding = _finding("sentence", sentence, None, None, tone, tone[-1])
            if finding.polarity != NEUTRAL and finding.probability >= thresholds.sentence:
                findings.append(finding)
    return sorted(findings, key=lambda finding: (finding.place, finding.expression or ()))


def _pairs(scores: Scores, sentence_of: list[Range]) -> Iterator[Finding]:
    for (target, expression), classes in scores.pairs.items():
        if target and expression and classes[NO_OPINION] < 0.95:
            place = target if sentence_of[target[0]] == sentence_of[expression[0]] else expression
            probability = scores.targets[target] * scores.expressions[expression]
            yield _finding("pair", place, target, expression, classes, probability)


def _without_rivals(
    pairs: list[Finding], likeliest: dict[Range | None, Finding], share: float
) -> list[Finding]:
    """An expression keeps a second target only if that is nearly as likely as its first, and
    reaches into another sentence only if its own has no target for it."""
    settled = {pair.expression for pair in pairs if pair.place == pair.target}
    return [
        pair
        for pair in pairs
        if pair.probability >= share * likeliest[pair.expression].probability
        if pair.place == pair.target or pair.expression not in settled
    ]


def _one_for_each_given(scores: Scores, pairs: list[Finding]) -> list[Finding]:
    """A given target gets its overall polarity, and the likeliest expression that agrees.
    `pairs` come least likely first."""
    if not scores.given:
        return pairs
    given = set(scores.given)
    likeliest = {(pair.target, pair.polarity): pair.expression for pair in pairs}
    findings = [pair for pair in pairs if pair.target not in given]
    for target in scores.given:
        positive, negative, neutral, unjudged = scores.pairs[target, None]
        classes = [positive, negative, neutral + _UNJUDGED_AS_NEUTRAL * unjudged]
        finding = _finding("given", target, target, None, classes, 1 / sum(classes))
        findings.append(finding._replace(expression=likeliest.get((target, finding.polarity))))
    return findings


def _finding(
    evidence: str,
    place: Range,
    target: Range | None,
    expression: Range | None,
    classes: list[float],
    prior: float,
) -> Finding:
    polarities = classes[:NO_OPINION]
    best = max(polarities)
    polarity = polarities.index(best)
    strength = 0.0 if polarity == NEUTRAL else (classes[0] - classes[1]) / (sum(polarities) or 1)
    return Finding(evidence, place, target, expression, polarity, strength, prior * best)
