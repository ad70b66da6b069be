import pytest
import spacy


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("spacy_opinion")


@pytest.fixture(scope="session")
def parser_nlp():
    """An English pipeline with syntax and no opinions."""
    return spacy.load("spacy_opinion", exclude=["opinion_extractor"])


@pytest.fixture
def core_nlp():
    pytest.importorskip("en_core_web_sm")
    return spacy.load("en_core_web_sm")
