import pytest
import spacy

import spacy_opinion
from spacy_opinion.loading import COMPONENTS


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("spacy_opinion")


@pytest.fixture(scope="session")
def parser_nlp():
    """An English pipeline with syntax and no opinions."""
    return spacy.load("spacy_opinion", exclude=COMPONENTS)


@pytest.fixture(scope="session")
def classic():
    return spacy_opinion.load(preset="classic")


@pytest.fixture(params=["nlp", "classic"])
def either_preset(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def core_nlp():
    pytest.importorskip("en_core_web_sm")
    return spacy.load("en_core_web_sm")
