"""Holds what a model proposed to the grammar of comparison."""

from collections import Counter
from collections.abc import Iterator

from spacy.tokens import Doc, Span

from ...english import word_class
from ..proposals import Proposal, Range
from .keywords import GRADED_TAGS, is_superlative
from .patterns import RELATIONS, cue_phrases
from .phrases import sides_after

_MARKER_REACH = 7
_LIST_GAP = 3
_AFTER_COST = 12
_MAX_NAME = 6
_PARALLEL_REACH = 10
_RESPECT_REACH = 20
_NO_SIDE = ("VERB", "AUX", "ADP", "PART", "ADV", "SCONJ", "CCONJ")
_JOINERS = (",", "and", "or", "&", "/", "(", "nor")


def checked(doc: Doc, proposal: Proposal) -> Proposal:
    """A rival needs a word that brings it in, such as "than", or a place in a list of rivals.
    A name is a side and no aspect."""
    first, seconds = _split_at_marker(doc, proposal)
    if proposal.source.startswith("neural"):
        first = _nearest_list(doc, first, proposal.predicate)
        first, seconds = (
            _whole_names(doc, _trimmed(doc, sides), proposal.predicate)
            for sides in (first, seconds)
        )
        proposal = proposal._replace(aspects=_trimmed(doc, proposal.aspects))
    second: list[Range] = []
    for side in seconds:
        if side in first or _is_brought_in(doc, side, proposal.predicate, second):
            second.append(side)
    aspects = proposal.aspects
    names = tuple(a for a in aspects if all(word.pos_ == "PROPN" for word in doc[slice(*a)]))
    if second and not first and names and names[0] < proposal.predicate:
        first, aspects = names, tuple(aspect for aspect in aspects if aspect not in names)
    is_part = all(doc[end - 1].pos_ == "NOUN" for _, end in first)
    if second and is_part and (parallel := _parallel(doc, second[0][0])) and parallel != first:
        first, aspects = parallel, aspects or first
    if second and not aspects:
        aspects = _respect(doc, proposal.predicate[0])
    return proposal._replace(first=first, second=tuple(second), aspects=aspects)


def with_own_rivals(proposals: list[Proposal]) -> Iterator[Proposal]:
    """In "better than A and cheaper than B", the head may give both rivals to both."""
    claims = Counter(side for proposal in proposals for side in proposal.second)
    for proposal, following in zip(proposals, [*proposals[1:], None], strict=False):
        own = tuple(
            side
            for side in proposal.second
            if proposal.predicate < side and not (following and following.predicate < side)
        )
        is_shared = any(claims[side] > 1 for side in proposal.second)
        yield proposal._replace(second=own) if own and is_shared else proposal


def _nearest_list(doc: Doc, first: tuple[Range, ...], predicate: Range) -> tuple[Range, ...]:
    """Several things are on one side only if they are listed together."""
    lists: list[list[Range]] = []
    for side in first:
        between = doc[lists[-1][-1][1] : side[0]] if lists else None
        is_listed = between is not None and len(between) <= _LIST_GAP
        if between is not None and is_listed and any(w.lower_ in _JOINERS for w in between):
            lists[-1].append(side)
        else:
            lists.append([side])

    def distance(sides: list[Range]) -> int:
        if sides[0] > predicate:
            return sides[0][0] - predicate[1] + _AFTER_COST
        return predicate[0] - sides[-1][1]

    return tuple(min(lists, key=distance, default=()))


def _trimmed(doc: Doc, ranges: tuple[Range, ...]) -> tuple[Range, ...]:
    """The head may run on into a function word: "most places in"."""
    trimmed = []
    for start, end in ranges:
        while end > start and doc[end - 1].pos_ in ("ADP", "CCONJ", "SCONJ", "PUNCT", "SPACE"):
            end -= 1
        trimmed += [(start, end)] * (end > start)
    return tuple(trimmed)


def _whole_names(doc: Doc, sides: tuple[Range, ...], predicate: Range) -> tuple[Range, ...]:
    """The head may stop in the middle of "Ford Fusion" or "Windows 8"."""
    whole: list[Range] = []
    for start, end in sides:
        while end < min(len(doc), start + _MAX_NAME) and end != predicate[0]:
            last, word = doc[end - 1], doc[end]
            goes_on = last.dep_ == "compound" and word.pos_ == "PROPN"
            if not (goes_on or (word.dep_ == "nummod" and word.head.i == last.i)):
                break
            end += 1
        if not whole or start >= whole[-1][1]:
            whole.append((start, end))
    return tuple(whole)


def _split_at_marker(doc: Doc, proposal: Proposal) -> tuple[tuple[Range, ...], tuple[Range, ...]]:
    """What comes straight after "than", or after the "to" of "prefer", is on the second side."""
    first, end = proposal.first, proposal.predicate[1]
    is_choice = doc[end - 1].lemma_ in word_class("comparisons", "choose")
    markers = ("than", "to", "over") if is_choice else ("than",)
    for number, (start, _) in enumerate(first):
        if number and start > end and not proposal.second and doc[start - 1].lower_ in markers:
            return first[:number], first[number:]
    return first, proposal.second


def is_plain(predicate: Span, second: tuple[Range, ...]) -> bool:
    """Whether the words themselves compare. What a model finds without them is too unsure to
    overrule or add an opinion."""
    doc = predicate.doc
    near = doc[max(predicate.start - 1, 0) : predicate.end + 1]
    is_marked = any(token.tag_ in GRADED_TAGS or is_superlative(token) for token in predicate)
    is_marked |= any(word.lower_ in word_class("comparisons", "plain") for word in near[:-1])
    cues = cue_phrases().find(doc[predicate.start : predicate.end + 3])
    is_marked |= any(label in RELATIONS and start < len(predicate) for start, _, label in cues)
    if not second:
        return is_marked
    lead = doc[max(second[0][0] - _MARKER_REACH, 0) : second[0][0]]
    openers = {word.lower_ for word in lead}
    is_framed = not openers.isdisjoint(word_class("comparisons", "framing"))
    is_amod = predicate[-1].dep_ == "amod" and openers.isdisjoint(("than", "then", "as", "to"))
    return is_framed or (is_marked and not is_amod)


def _parallel(doc: Doc, rival: int) -> tuple[Range, ...]:
    """The first side of "less lag on A than on B" has the same preposition as the second."""
    before = doc[max(rival - _PARALLEL_REACH, 0) : rival]
    lower = [word.lower_ for word in before]
    than = lower.index("than") if "than" in lower[:-1] else 0
    if before[than + 1 :] and before[than + 1].tag_ == "IN" and lower[than + 1] in lower[:than]:
        start = before.start + lower.index(lower[than + 1]) + 1
        return sides_after(doc, start, before.start + than)
    return ()


def _respect(doc: Doc, predicate: int) -> tuple[Range, ...]:
    """The aspects after "in terms of" or the like, within the sentence."""
    start = end = predicate
    while start > max(predicate - _RESPECT_REACH, 0) and not doc[start].is_sent_start:
        start -= 1
    while end < min(predicate + _RESPECT_REACH, len(doc)) and (
        end == predicate or not doc[end].is_sent_start
    ):
        end += 1
    for _, after, label in cue_phrases().find(doc[start:end]):
        if label == "respect" and start + after < end:
            commas = (word.i for word in doc[start + after : end] if word.text == ",")
            return sides_after(doc, start + after, next(commas, end))
    return ()


def is_measure(doc: Doc, proposal: Proposal) -> bool:
    """ "Longer than two hours" and "close to the station" place a thing, and compare nothing."""
    start, end = proposal.predicate
    if doc[end - 1].lower_ in ("close", "near", "outside", "over", "opposite") and proposal.second:
        lead = {word.lemma_ for word in doc[max(start - 3, 0) : end]}
        return lead.isdisjoint(("come", "not", "nowhere", "nothing", "even"))
    return bool(proposal.second) and all(_is_amount(doc[slice(*side)]) for side in proposal.second)


def _is_amount(side: Span) -> bool:
    is_earlier = any(word.lower_ in word_class("entities", "earlier") for word in side)
    is_unit = side[-1].lemma_.lower() in word_class("comparisons", "no side")
    is_price = any(word.is_currency for word in side.doc[max(side.start - 1, 0) : side.start + 1])
    return is_price or (is_unit and not is_earlier)


def _is_brought_in(doc: Doc, side: Range, predicate: Range, earlier: list[Range]) -> bool:
    start = side[0]
    if all(word.pos_ in _NO_SIDE and word.is_lower for word in doc[slice(*side)]):
        return False
    if start == predicate[1] and is_superlative(doc[start - 1]):
        return False  # "The best camera" names a kind, not a rival.
    if earlier and start - earlier[-1][1] <= _MARKER_REACH:
        between = [word.lower_ for word in doc[earlier[-1][1] : start]]
        return any(
            word in _JOINERS or word in word_class("comparisons", "marker") for word in between
        )
    before = doc[max(start - _MARKER_REACH, 0) : start]
    if any(word.lower_ in word_class("comparisons", "marker") for word in before):
        return True
    # The object of "beats", or of "an improvement on".
    return (
        doc[predicate[1] - 1].tag_ not in ("JJR", "RBR", "JJ") or doc[predicate[0]].lower_ == "same"
    )
