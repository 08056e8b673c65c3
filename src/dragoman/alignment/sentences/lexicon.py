"""A bilingual lexicon, learned from the sentence pairs found so far."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from dragoman.alignment.sentences.sides import Vocabulary, incidence
from dragoman.alignment.sentences.sounds import sound_alike
from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array, Ragged

# Before any pair is known, a word counts as having been linked this often...
_COPIED = 3.0  # ...to itself,
_SOUNDS_ALIKE = 1.0  # to a word that sounds like it,
_UNLINKED = 1.0  # and to nothing.
_LEAST_ASSOCIATION = 9.0  # G²; chance reaches 9 once in 370 times
_LEAST_SHARE = 0.02
_MOST_SHARE = 0.95
_LINKING_ROUNDS = 2


class Direction(NamedTuple):
    """Row f lists the words e that f can explain, with the chance that an e is there because of an f."""

    starts: Array
    words: Array
    shares: Array
    unexplained: Array  # for each e, the chance that it translates no word that we know


class Lexicon(NamedTuple):
    forward: Direction  # source words explain target words
    backward: Direction

    @staticmethod
    def learn(source: Ragged, target: Ragged, guesses: sparse.csr_array) -> "Lexicon":
        """Learn from row-aligned sentences, on top of `first_guesses`.

        Every count is lowered by one, so that a pair is judged by the other pairs alone.
        Otherwise each round would confirm the mistakes of the last.
        """
        size = guesses.shape[0]
        sources, targets = incidence(source, size), incidence(target, size)
        links = _count_links(sources, targets, guesses)
        links.data = np.maximum(links.data - 1, 0)
        links = links + guesses
        return Lexicon(
            _direction(links, targets.sum(axis=0), guesses.sum(axis=0)),
            _direction(links.T.tocsr(), sources.sum(axis=0), guesses.sum(axis=1)),
        )

    def matrix(self) -> sparse.csr_array:
        size = len(self.forward.unexplained)
        return sparse.csr_array((self.forward.shares, self.forward.words, self.forward.starts), (size, size))


def first_guesses(source: Array, target: Array, vocabulary: Vocabulary) -> sparse.csr_array:
    """Links between the given words that need no evidence: numbers, marks, copied words and loanwords."""
    spellings = list(vocabulary.ids)
    sources, targets = ({int(word): spellings[word] for word in np.unique(side)} for side in (source, target))
    entries = [
        (word, word, _COPIED)
        for word, spelling in (sources | targets).items()
        if spelling.isdigit() or (word in sources and word in targets)
    ]
    entries += [(f, e, _SOUNDS_ALIKE) for f, e in sound_alike(sources, targets)]
    rows, columns, counts = np.array(entries).reshape(-1, 3).T
    return sparse.csr_array((counts, (rows.astype(int), columns.astype(int))), (len(spellings),) * 2)


def _direction(links: sparse.csr_array, seen: Array, guessed: Array) -> Direction:
    shares = links.copy()
    shares.data /= (np.maximum(seen - 1, 0) + guessed + _UNLINKED)[shares.indices] / _MOST_SHARE
    shares.data[shares.data < _LEAST_SHARE] = 0
    shares.eliminate_zeros()
    unexplained = np.maximum(1 - shares.sum(axis=0), 1 - _MOST_SHARE)
    return Direction(
        shares.indptr.astype(np.int64), shares.indices.astype(np.int32), shares.data, unexplained
    )


def _count_links(
    sources: sparse.csr_array, targets: sparse.csr_array, guesses: sparse.csr_array
) -> sparse.csr_array:
    """How often two words were each other's most associated partner in a pair (competitive linking)."""
    scores = _association(sources, targets) + _LEAST_ASSOCIATION * guesses
    counts = np.zeros(scores.nnz)
    _link(
        Ragged(sources.indices.astype(np.int32), sources.indptr.astype(np.int64)),
        Ragged(targets.indices.astype(np.int32), targets.indptr.astype(np.int64)),
        Ragged(scores.indices.astype(np.int32), scores.indptr.astype(np.int64)),
        scores.data,
        counts,
        np.zeros((4, scores.shape[0]), np.int64),
    )
    return sparse.csr_array((counts, scores.indices, scores.indptr), scores.shape)


def _association(sources: sparse.csr_array, targets: sparse.csr_array) -> sparse.csr_array:
    """Dunning's G² for the words that meet at least twice, and more often than chance."""
    together = sources.T.tocsr() @ targets
    together.data[together.data < 2] = 0
    together.eliminate_zeros()
    together = together.tocoo()
    pairs = float(sources.shape[0])
    both = together.data.astype(np.float64)
    f, e = (
        side.sum(axis=0).astype(np.float64)[words]
        for side, words in ((sources, together.row), (targets, together.col))
    )
    score = xlogy(pairs, pairs) + sum(xlogy(n, n) for n in (both, f - both, e - both, pairs - f - e + both))
    score = 2 * (score - sum(xlogy(n, n) for n in (f, e, pairs - f, pairs - e)))
    keep = (score > _LEAST_ASSOCIATION) & (both * pairs > f * e)
    return sparse.csr_array((score[keep], (together.row[keep], together.col[keep])), together.shape)


@hot
def _link(source: Ragged, target: Ragged, rivals: Ragged, scores: Array, counts: Array, work: Array) -> None:
    # By word id: the pair in which a source word was last linked, or a target word is still free
    # (both from 1), and the entry of `rivals` that each likes best.
    linked, free, source_choice, target_choice = work[0], work[1], work[2], work[3]
    for pair in range(1, len(source.starts)):
        for _ in range(_LINKING_ROUNDS):
            for at in range(target.starts[pair - 1], target.starts[pair]):
                e = target.values[at]
                target_choice[e] = -1
                if free[e] != -pair:
                    free[e] = pair
            for at in range(source.starts[pair - 1], source.starts[pair]):
                f = source.values[at]
                source_choice[f] = -1
                if linked[f] == pair:
                    continue
                for entry in range(rivals.starts[f], rivals.starts[f + 1]):
                    e = rivals.values[entry]
                    if free[e] == pair:
                        if source_choice[f] < 0 or scores[entry] > scores[source_choice[f]]:
                            source_choice[f] = entry
                        if target_choice[e] < 0 or scores[entry] > scores[target_choice[e]]:
                            target_choice[e] = entry
            for at in range(source.starts[pair - 1], source.starts[pair]):
                f = source.values[at]
                entry = source_choice[f]
                if entry >= 0 and target_choice[rivals.values[entry]] == entry:
                    counts[entry] += 1
                    linked[f] = pair
                    free[rivals.values[entry]] = -pair
