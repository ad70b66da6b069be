"""Runs each page's Python examples in order. A `# prints:` comment gives a line of the output."""

import re

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page):
        if "en_core_web_sm" in example:
            pytest.importorskip("en_core_web_sm")
        exec(example, names)
        printed = capsys.readouterr().out.splitlines()
        if promised := re.findall(r"# prints: (.*)", example):
            assert printed == promised


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
