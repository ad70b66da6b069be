"""Saving and loading, for components whose state is plain data."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import Pipe

from .shipped import FORMAT_VERSION, SHIPPED_PIPELINE, require_known_format


class OneFileState(Pipe):
    """On disk, a component's bytes are one file."""

    name: str
    file_name: str

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        raise NotImplementedError

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        raise NotImplementedError

    def shipped_bytes(self, folder: str) -> bytes:
        """For a component that was added by name, and neither loaded nor trained."""
        return (SHIPPED_PIPELINE / folder / self.file_name).read_bytes()

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, self.file_name).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.from_bytes(Path(path, self.file_name).read_bytes())
        return self


class JsonState(OneFileState):
    file_name = "state.json"

    def get_state(self) -> dict[str, Any]:
        raise NotImplementedError

    def set_state(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def shipped_state(self, folder: str) -> dict[str, Any]:
        return json.loads(self.shipped_bytes(folder))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return json.dumps({"format": FORMAT_VERSION, **self.get_state()}).encode()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        state = json.loads(bytes_data)
        require_known_format(state["format"], self.name)
        self.set_state(state)
        return self
