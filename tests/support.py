import dataclasses
import subprocess
import sys
from pathlib import Path

from spacy.tokens import Span

ROOT = Path(__file__).parent.parent


def verdicts(text):
    return [(opinion.aspect, opinion.sentiment) for opinion in text._.opinions]


def plain(value, origin=0):
    """A record as comparable data, with spans as character offsets from `origin`."""
    if isinstance(value, Span):
        return value.start_char - origin, value.end_char - origin, value.text
    if dataclasses.is_dataclass(value):
        return {f.name: plain(getattr(value, f.name), origin) for f in dataclasses.fields(value)}
    if isinstance(value, list | tuple):
        return [plain(item, origin) for item in value]
    return value


def run_python(*arguments, cwd=None):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=cwd
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
