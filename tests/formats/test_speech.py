import ast
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.errors import InputError, LimitError
from dragoman.formats.speech import MOST_ARCS, Arc, best_paths, parse_lattice, read_utterances


@st.composite
def lattices(draw):
    size = draw(st.integers(0, 6))
    words = st.sampled_from(["a", "b", "it's", 'a"\\', "(,)", "*EPS*"])
    return tuple(
        tuple(
            draw(
                st.lists(
                    st.tuples(words, st.integers(-9, 0), st.integers(1, size - node)), min_size=1, max_size=3
                )
            )
        )
        for node in range(size)
    )


def every_path(lattice, node=0):
    if node == len(lattice):
        return [([], 0)]
    return [
        ([word] * (word != "*EPS*") + rest, score + more)
        for word, score, distance in lattice[node]
        for rest, more in every_path(lattice, node + distance)
    ]


@given(lattices(), st.integers(1, 8))
def test_best_paths_match_enumeration(lattice, limit):
    scores = {
        " ".join(words): score for words, score in sorted(every_path(lattice), key=lambda path: path[1])
    }
    top = max(scores.values())
    found = best_paths(parse_lattice(repr(lattice)), limit)
    assert [score + top for _, score in found] == sorted(scores.values(), reverse=True)[:limit]
    assert len({text for text, _ in found}) == len(found)
    assert all(scores[text] == score + top for text, score in found)


def test_real_lattices_read_as_python_reads_them(shared):
    for line in (shared / "data/es-en-asr/dev.plf").read_text(encoding="utf-8").split("\n")[:300]:
        nodes = ast.literal_eval(line or "()")
        expected = [
            [Arc(word, score, n + step) for word, score, step in arcs] for n, arcs in enumerate(nodes)
        ]
        assert parse_lattice(line) == expected


def test_probabilities_become_logs():
    found = best_paths(parse_lattice("( ( ('ein', 0.2, 1), ('kein', 0.8, 1) ), (('Haus',1.0,1),), )"))
    assert found == [("kein Haus", 0), ("ein Haus", pytest.approx(log(0.25)))]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hola", r"expected \( at character 1"),
        ("((('a', 0, 1),),", "character 17"),
        ("((('a', 0),),)", "score, distance"),
        ("((('a', nan, 1),),)", "score, distance"),
        ("((('a', 1e999, 1),),)", "too large"),
        ("((('a', 0, 0),),)", "later node"),
        ("((('a', 0, 2),),)", "later node"),
        ("((('a', 0, 1),),(),)", "No path"),
        ("((('a', 0, 1),),) ((('b', 0, 1),),)", "more follows"),
        ("(" * 100_000, "score, distance"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_lattice_is_refused_with_its_line(line, message):
    with pytest.raises(InputError, match=f"talk.plf, line 3: .*{message}"):
        list(read_utterances(["()", "", line], "plf", "talk.plf"))


def test_a_huge_lattice_is_refused():
    with pytest.raises(LimitError, match="arcs"):
        parse_lattice("(" + "(('a',0,1),)," * (MOST_ARCS + 1) + ")")


def test_scored_lists_are_grouped_and_ranked():
    lines = ["b ||| vos ||| -7", "b|||dos <unk>|||-5", "", "a ||| ||| lm= 3 ||| -1e1", "b ||| dos ||| -6"]
    assert list(read_utterances(lines, "nbest", "list")) == [[("dos", 0), ("vos", -2)], [("", 0)]]
    with pytest.raises(InputError, match="list, line 1: Expected"):
        list(read_utterances(["0 ||| dos ||| -1,5"], "nbest", "list"))
