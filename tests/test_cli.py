import csv
import gzip
import json

import pytest
from click.testing import CliRunner
from support import ROOT

from spacy_opinion.cli import main

TEXT = "The screen is great, but the keyboard is awful."


@pytest.fixture(autouse=True)
def in_scratch_folder(nlp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy.load", lambda name: nlp)


def mine(name, content, *options):
    with open(name, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return CliRunner().invoke(main, ["mine", name, *options], catch_exceptions=False)


def rows(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'product,author,date,text\nSlate,kim,2024-03-15,"{TEXT}"\n'),
        (
            "a.CSV",
            f"\ufeffExport\r\n\r\nProduct;User;Review Date;Review\r\nSlate;kim;15.03.2024;{TEXT}",
        ),
        ("a.tsv", f"item\treviewer\tdate\tbody\n\t\t\t\nSlate\tkim\tMar 15, 2024\t{TEXT}\n"),
        ("a.jsonl", json.dumps(dict(entity="Slate", author="kim", date="3/15/24", text=TEXT))),  # noqa: C408
    ],
)
def test_formats(name, content):
    found = rows(mine(name, content))
    fields = ("file", "row", "entity", "aspect", "sentiment", "holder", "time")
    assert [tuple(row[field] for field in fields) for row in found] == [
        (name, 1, "Slate", "screen", "positive", "kim", "2024-03-15"),
        (name, 1, "Slate", "keyboard", "negative", "kim", "2024-03-15"),
    ]
    assert TEXT[found[1]["expression_start"] : found[1]["expression_end"]] == "awful"


def test_text_has_one_review_on_each_line():
    content = gzip.compress(f"{TEXT}\n\n{TEXT}\r\n".encode())
    assert [row["row"] for row in rows(mine("a.txt.gz", content))] == [1, 1, 2, 2]


def test_named_columns_and_date_order():
    content = f'said,when,user\n"{TEXT}",03/04/2024,kim\n'
    options = "--text", "said", "--date", "when", "--author", "", "--date-order", "dmy"
    first = rows(mine("a.csv", content, *options))[0]
    assert (first["time"], first["holder"]) == ("2024-04-03", "AUTHOR")


def test_a_lone_surrogate_shifts_no_offset():
    text = "\ud83d " + TEXT
    first = rows(mine("a.jsonl", json.dumps({"text": text, "author": "k\udc00"})))[0]
    assert text[first["target_start"] : first["target_end"]] == "screen"


def test_what_is_left_out_is_reported():
    result = mine("a.csv", f'text,date\n,2024-01-01\n"{TEXT}",last May\n')
    assert [(row["row"], row["time"]) for row in rows(result)] == [(2, None)] * 2
    assert "1 of 2 rows have no text" in result.stderr
    assert "line 3: 'last May' in 'date' is not a date" in result.stderr


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "id,words\n1,ok\n", [], "--text. Its columns are 'id', 'words'"),
        ("a.csv", "text,review\na,b\n", [], "--text"),
        ("a.csv", "text\nok\n", ["--author", "who"], "no column 'who'"),
        ("a.csv", "text,date\nok,03/04/2024\n", [], "--date-order"),
        ("a.csv", "text,date\nok,13/04/2024\nok,04/13/2024\n", [], "has both"),
        ("a.csv", "text,date\nok,May 2024\n", ["--date", "date"], "line 2: 'May 2024'"),
        ("a.csv", "id,text\n1,good, cheap\n", [], "line 2 has 3 cells"),
        ("a.csv", 'id,text\n1,"good\n2,bad\n', [], "line 2 has a stray or unclosed quote"),
        ("a.csv", "text\ncafé\n".encode("cp1252"), [], "--encoding"),
        ("a.jsonl", '{"text": "ok"}\n{"text"\n', [], "line 2 is not valid JSON"),
        ("a.jsonl", '{"text": ["ok"]}', [], "nested data"),
        ("a.txt", "a" * 1_000_001, [], "the limit is 1,000,000"),
        ("a.pdf", "", [], "cannot read this kind of file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_named_and_the_old_output_kept(tmp_path, name, content, options, message):
    (tmp_path / "out.csv").write_text("old")
    result = mine(name, content, "-o", "out.csv", *options)
    assert result.exit_code == 1
    assert message in result.stderr
    assert (tmp_path / "out.csv").read_text() == "old"


def test_the_input_is_never_overwritten():
    assert "is also an input" in mine("a.csv", "text\nok\n", "-o", "./a.csv").stderr


def test_csv_output_holds_no_formula(tmp_path):
    mine("a.jsonl", json.dumps({"text": TEXT, "author": "=1+1"}), "-o", "out.csv")
    last = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))[-1]
    assert last["holder"] == "'=1+1"
    assert float(last["score"]) < 0


def test_the_sample_reviews():
    found = rows(mine("a.csv", (ROOT / "corpus/sample_reviews.csv").read_bytes()))
    assert len({row["entity"] for row in found}) == 4
    assert all(row["time"] and row["holder"] != "AUTHOR" for row in found)


def test_show_explains():
    result = CliRunner().invoke(main, ["show", "The lid is not good.", "--explain"])
    assert 'shifters    "not" [11:14]' in result.stdout
    assert 'negation        "not" [11:14] over "good" [15:19]' in result.stdout


def test_preset_and_lexicon(tmp_path, monkeypatch):
    monkeypatch.undo()
    lexicon = tmp_path / "lexicon.csv"
    lexicon.write_text("word,score\nawful,1\n")
    options = ["show", TEXT, "--explain", "--preset", "classic", "--lexicon", str(lexicon)]
    output = CliRunner().invoke(main, options).stdout
    assert "keyboard: positive" in output
    assert "neural" not in output
    lexicon.write_text("word,score\nawful\n")
    assert "line 2" in CliRunner().invoke(main, options).stderr


def test_aspects(tmp_path):
    lines = [
        f"The {noun} is {word}." for noun in ("spout", "lid") for word in ("great", "bad", "good")
    ]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    listed = CliRunner().invoke(main, ["aspects", "a.txt"]).stdout
    assert {"spout", "lid"} <= {line.split()[0] for line in listed.splitlines() if line}
    CliRunner().invoke(main, ["aspects", "a.txt", "-o", "terms.csv"])
    first = next(csv.DictReader((tmp_path / "terms.csv").read_text().splitlines()))
    assert first["text"] in first["sentence"]


def test_show():
    result = CliRunner().invoke(main, ["show", TEXT, "--author", "k\x1b[2Jim"])
    header, first, second, *_, overall = result.stdout.splitlines()
    assert header.split()[:3] == ["aspect", "sentiment", "expression"]
    assert first.split()[:3] == ["screen", "positive", "great"]
    assert second.split()[:3] == ["keyboard", "negative", "awful"]
    assert overall.startswith("Overall:")
    assert "\x1b" not in result.stdout
    assert "No opinions" in CliRunner().invoke(main, ["show", "-"], input=" ").stdout
    assert "date must be" in CliRunner().invoke(main, ["show", "ok", "--date", "soon"]).stderr
