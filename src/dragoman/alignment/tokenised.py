"""Word links for text that is already split into tokens, in the i-j form that other tools read."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, pairwise

import numpy as np

from dragoman.alignment.growing import PRECISE
from dragoman.alignment.lexicon import signs_of
from dragoman.alignment.words import Side, train_aligner
from dragoman.kernels.ragged import Ragged
from dragoman.kernels.threads import Crew
from dragoman.progress import Progress, silent
from dragoman.text.keys import word_key
from dragoman.text.languages import Language

LONGEST = 1000  # tokens a side; time grows with the cube
_ANY_LANGUAGE = Language("und", "Zyyy")


def align_tokenised(
    sources: Sequence[str], targets: Sequence[str], *, jobs: int = 1, progress: Progress = silent
) -> tuple[list[str], int]:
    """A line of links for each pair, and the number of pairs that were too long to get any."""
    f, e = _read(sources), _read(targets)
    lengths = np.stack([f.tokens.lengths, e.tokens.lengths])
    too_long = lengths.max(axis=0) > LONGEST
    rows = np.flatnonzero((lengths.min(axis=0) > 0) & ~too_long)
    f, e = (side._replace(tokens=side.tokens.take(rows)) for side in (f, e))
    with Crew(jobs) as crew:
        _, (links,) = train_aligner(f, e, [PRECISE], crew, progress)

    distinct, numbers = np.unique(links.values, return_inverse=True)
    written = np.array([f"{link >> 16}-{link & 0xFFFF}" for link in distinct.tolist()], object)[
        numbers
    ].tolist()
    lines = [""] * len(sources)
    for row, (start, end) in zip(rows.tolist(), pairwise(links.starts.tolist()), strict=True):
        lines[row] = " ".join(written[start:end])
    return lines, int(too_long.sum())


def _read(lines: Sequence[str]) -> Side:
    """Only the ASCII space and tab part tokens: an ideographic space can be one."""
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    tokens = Ragged.of(
        [[ids[token] for token in line.replace("\t", " ").split(" ") if token] for line in lines]
    )
    signs = [signs_of(token, word_key(token, _ANY_LANGUAGE)) for token in ids]
    return Side(tokens, np.array(signs, np.int32).reshape(-1, 3))
