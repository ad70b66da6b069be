"""Reads and matches the `DependencyMatcher` patterns that link aspects and opinion words."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import english

BUILT_IN_RULES = Path(english.__file__).with_name("propagation_rules.jsonl")
# The matcher tries every combination of a sentence's candidates, so a run-on would stall it.
MAX_SENTENCE_TOKENS = 150

# The two nodes that a pattern links. An opinion word comes first.
_PAIRS = (("opinion", "aspect"), ("aspect", "other_aspect"), ("opinion", "other_opinion"))
_ROLES = {role for pair in _PAIRS for role in pair}
_ATTRIBUTES: list[int | str] = ["TAG", "POS", "MORPH", "LEMMA", "NORM", "DEP", "HEAD", "ENT_TYPE"]


class Rule(NamedTuple):
    name: str
    pattern: list[dict[str, Any]]
    weight: float = 1.0

    def ends(self) -> tuple[tuple[int, bool], ...]:
        """For the two linked nodes, the place in the pattern and whether it is an aspect."""
        nodes = [node["RIGHT_ID"] for node in self.pattern]
        for pair in _PAIRS:
            if _ROLES.intersection(nodes) == set(pair):
                return tuple((nodes.index(role), role.endswith("aspect")) for role in pair)
        pairs = "; ".join(" and ".join(pair) for pair in _PAIRS)
        raise ValueError(f"a pattern must have exactly one of these pairs of RIGHT_IDs: {pairs}")


class Link(NamedTuple):
    rule: str
    weight: float
    first: int
    second: int
    first_is_aspect: bool
    second_is_aspect: bool


def read_rules(path: str | Path) -> list[Rule]:
    """JSON Lines of {"rule": name, "pattern": [...]}, with an optional "weight". An error
    names the line."""
    rules = []
    vocab = Vocab()
    for number, line in enumerate(Path(path).read_bytes().splitlines(), start=1):
        if line.strip():
            try:
                rules.append(_parse_rule(json.loads(line), vocab))
            except json.JSONDecodeError as error:
                raise ValueError(f"{path}, line {number}: not JSON: {error.msg}.") from None
            except (ValueError, TypeError, re.error) as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
    return rules


def _parse_rule(entry: Any, vocab: Vocab) -> Rule:
    match entry:
        case {"rule": str(name), "pattern": list(pattern)} if name:
            for node in pattern:
                if not (isinstance(node, dict) and isinstance(node.get("RIGHT_ATTRS"), dict)):
                    raise ValueError("each node must be an object with an object as RIGHT_ATTRS")
                if "OP" in map(str.upper, node["RIGHT_ATTRS"]):
                    raise ValueError("a node is one token, so it takes no OP")
            DependencyMatcher(vocab, validate=True).add(name, [pattern])
            rule = Rule(name, pattern, entry.get("weight", 1.0))
            if not (isinstance(rule.weight, int | float) and rule.weight > 0):
                raise ValueError("weight must be a number above 0")
            rule.ends()
            return rule
    raise ValueError('expected {"rule": "a name", "pattern": [...]}')


class RuleMatcher:
    def __init__(self, vocab: Vocab, rules: Sequence[Rule]) -> None:
        self._matcher = DependencyMatcher(vocab)
        self._rules: dict[int, tuple[Rule, tuple[tuple[int, bool], ...]]] = {}
        for index, rule in enumerate(rules):
            key = f"{rule.name} {index}"  # Patterns that share a name may differ in their nodes.
            self._matcher.add(key, [rule.pattern])
            self._rules[vocab.strings[key]] = rule, rule.ends()

    def __call__(self, doc: Doc) -> Iterator[Link]:
        for offset, part in _matchable_parts(doc):
            for key, tokens in self._matcher(part):
                rule, ((first, first_is_aspect), (second, second_is_aspect)) = self._rules[key]
                first, second = offset + tokens[first], offset + tokens[second]
                yield Link(rule.name, rule.weight, first, second, first_is_aspect, second_is_aspect)


def _matchable_parts(doc: Doc) -> Iterator[tuple[int, Doc]]:
    if all(len(sentence) <= MAX_SENTENCE_TOKENS for sentence in doc.sents):
        yield 0, doc
        return
    array: Any = doc.to_array(_ATTRIBUTES)
    for sentence in doc.sents:
        if len(sentence) <= MAX_SENTENCE_TOKENS:
            part = Doc(doc.vocab, words=[token.text for token in sentence])
            yield sentence.start, part.from_array(_ATTRIBUTES, array[sentence.start : sentence.end])
