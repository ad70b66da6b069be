"""Checks the corpora that project.yml lists: weasel exits 0 on a wrong checksum."""

import hashlib
import zipfile
from pathlib import Path
from typing import Any

import srsly

_DATA_PREFIX = "${vars.data}/"


def verify_assets(project: Path, data: Path) -> None:
    """Also unpacks the few files that upstream publishes only inside an archive."""
    config: Any = srsly.read_yaml(project)
    for asset in config["assets"]:
        place = data / asset["dest"].removeprefix(_DATA_PREFIX)
        if "members" not in asset:
            _verify(place, asset["sha256"])
        for member in asset.get("members", ()):
            path = data / member["dest"]
            if place.exists() and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(zipfile.Path(place, member["name"]).read_bytes())
            _verify(path, member["sha256"])


def _verify(path: Path, checksum: str) -> None:
    if not path.exists():
        raise FileNotFoundError(
            f"{path} is missing. Run `spacy project assets --extra`, or set vars.data to the "
            "folder that holds the corpora."
        )
    if hashlib.sha256(path.read_bytes()).hexdigest() != checksum:
        raise ValueError(f"{path} has the wrong SHA-256. Delete it and fetch the assets again.")
