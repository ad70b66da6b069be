"""Saving and loading, for components whose state is plain data."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import Pipe

from .shipped import FORMAT_VERSION, SHIPPED_PIPELINE, require_known_format

_FILE = "state.json"


class JsonState(Pipe):
    name: str

    def get_state(self) -> dict[str, Any]:
        raise NotImplementedError

    def set_state(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def shipped_state(self, folder: str) -> dict[str, Any]:
        """For a component that was added by name, and neither loaded nor trained."""
        return json.loads((SHIPPED_PIPELINE / folder / _FILE).read_bytes())

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return json.dumps({"format": FORMAT_VERSION, **self.get_state()}).encode()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        state = json.loads(bytes_data)
        require_known_format(state["format"], self.name)
        self.set_state(state)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, _FILE).read_bytes())
