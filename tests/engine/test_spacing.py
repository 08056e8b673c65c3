import pytest

from dragoman.engine.spacing import Spacer
from dragoman.engine.steps import Word
from dragoman.text.languages import language
from dragoman.text.tokens import tokenize


@pytest.mark.parametrize(
    ("source", "order", "spaced"),
    [("5 cells, ½ dose", [0, 3], True), ("5 days, 3 times", [0, 2, 3], True), ("5½ days", [0, 1], False)],
)
def test_numbers_that_the_source_has_apart_never_read_as_one(source, order, spaced):
    tokens = tokenize(source, language("en"))
    *words, last = (Word(tokens[at].text, 0, 0, tokens[at], [[0, 0], [0, 0]], spaced=False) for at in order)
    spacer = Spacer(source, True, False)
    for word in words:
        spacer.passed(word)
    assert spacer.between(words[-1], last) == spaced
