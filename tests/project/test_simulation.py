import random

import pytest
import sacrebleu
from project.observing import DOCUMENT

from dragoman.project.policies import Policy
from dragoman.project.scores import Scorer
from dragoman.project.simulation import simulate

SOURCES, REFERENCES = map(list, zip(*DOCUMENT, strict=True))


def test_it_is_the_products_own_loop_on_a_copy(project):
    project.close()
    log = project.store.path.read_bytes()
    run = simulate(project, SOURCES, REFERENCES)
    project.close()
    assert project.store.path.read_bytes() == log
    assert run.frozen == [project.translate(source).text for source in SOURCES]
    for source, reference, draft in zip(SOURCES, REFERENCES, run.drafts, strict=True):
        assert project.translate(source).text == draft
        project.learn(source, reference)
    *_, whole = run.rows(REFERENCES, "prs")
    assert whole.learning.chrf > whole.frozen.chrf + 10


@pytest.mark.parametrize(
    ("policy", "chunks"), [(None, None), (None, 2), (Policy.REPORT, 2), (Policy.WHOLE_CHUNK, 2)]
)
def test_no_draft_depends_on_its_own_or_a_later_reference(project, policy, chunks):
    spoiled = [*REFERENCES[:12], *reversed(REFERENCES[12:])]
    one, other = (
        simulate(project, SOURCES, texts, policy=policy, chunks=chunks) for texts in (REFERENCES, spoiled)
    )
    unseen = 13 if chunks is None else 24
    assert one.drafts[:unseen] == other.drafts[:unseen]
    assert one.drafts[12:] != one.frozen[12:]
    assert (one.drafts != other.drafts) if chunks is None else (one.drafts[:12] == one.frozen[:12])


def test_empty_lines_keep_their_place(project):
    run = simulate(project, ["", *SOURCES[:2]], ["چیزی", "", REFERENCES[1]])
    assert (len(run.drafts), run.drafts[0], len(run.learn_seconds)) == (3, "", 1)


def test_scores_are_sacrebleus():
    chance = random.Random(1)

    def text(longest):
        return " ".join(
            chance.choices(
                ["a", "b", "c", "d", "e", "f", "G", "h,", "i.", "j", "k", "l"], k=chance.randrange(longest)
            )
        )

    drafts = [*(text(20) for _ in range(40)), text(70), "a", "a b " * 30, ""]
    references = [[*(text(20) for _ in range(40)), text(70), "b a c " * 30, "b", ""] for _ in range(2)]
    scorer = Scorer(drafts, references)
    for lines in (range(20), range(20, 41), range(41, 44)):
        cut = slice(lines.start, lines.stop)
        expected = [
            metric(drafts[cut], [texts[cut] for texts in references]).score
            for metric in (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf, sacrebleu.corpus_ter)
        ]
        assert scorer.scores(lines) == pytest.approx(expected)
