"""Finding the terms that an edit changed on purpose.

Statistics alone would let fifty old uses outvote one correction. So a correction is marked, and
binds the decoder until a later edit translates the phrase in another way. Two things show purpose:
the translator kept the rest of the draft, or gave a known word a translation that it never had.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from dragoman.alignment.lexicon import LITERAL, LITTLE, associations
from dragoman.engine.corpus import Text
from dragoman.engine.live import Live
from dragoman.kernels.ragged import Array
from dragoman.lm.counts import UNKNOWN
from dragoman.phrases.extraction import HAS_DIGITS, IS_SYMBOL

Correction = tuple[int, int, int, int]  # a source span, then a target span

_LONGEST = 4  # words of a term
_SHORT = 4  # letters
_REWRITTEN = 0.3  # an edit that replaces a larger share of a draft's words says little about any one
_LINKED, _FAINT = 0.25, 0.005  # beliefs in a link
_UNUSUAL = 0.04  # a translation probability


def find_corrections(
    source: Text, target: Text, draft: Sequence[tuple[int, int]], links: Array, beliefs: Array, live: Live
) -> tuple[Array, list[Correction]]:
    """The links, mended, and the corrections. `draft` has the literal and the anchor of each of its
    words, and `beliefs` the aligner's probability of each link."""
    f, e = source.traits[source.sentences.values], target.traits[target.sentences.values]
    keys = [source.pieces[piece].key for piece in source.sentences.values.tolist()]
    words = [live.target.find(target.pieces[piece].key) for piece in target.sentences.values.tolist()]
    # In a narrow corpus a term can be as frequent as "the", but it is seldom as short.
    is_term = np.array([len(key) > _SHORT or live.source.is_content(live.source.find(key)) for key in keys])
    is_term &= f[:, 3] & (HAS_DIGITS | IS_SYMBOL) == 0
    is_word = e[:, 3] & (HAS_DIGITS | IS_SYMBOL) == 0
    found = _replacements(draft, e[:, LITERAL].tolist(), is_term, is_word)

    is_new = is_word & np.equal(words, UNKNOWN) & ~np.isin(e[:, LITERAL], f[:, LITERAL])
    if is_new.any():
        kept = set(e[is_word & [live.target.is_content(word) for word in words], LITERAL].tolist())
        is_term[[anchor for literal, anchor in draft if anchor >= 0 and literal in kept]] = False
        is_term &= f[:, LITERAL] & LITTLE == 0
        for start, end, first, stop in found:
            # Among several words replaced together, one may be the point.
            is_term[start:end] &= end - start > 1
            is_new[first:stop] &= end - start > 1
        found += _novelties(f, e, is_term, is_new, beliefs, live)
    for start, end, first, stop in found:
        i, j = links >> 16, links & 0xFFFF
        block = (np.arange(start, end)[:, None] << 16 | np.arange(first, stop)).ravel()
        links = np.sort(np.append(links[~(((start <= i) & (i < end)) | ((first <= j) & (j < stop)))], block))
    return links, found


def _replacements(
    draft: Sequence[tuple[int, int]], edit: list[int], is_term: Array, is_word: Array
) -> list[Correction]:
    """The terms that the edit replaced in the draft, unless it is more of a rewrite."""
    literals = [literal for literal, _ in draft]
    changes = [change for change in Levenshtein.opcodes(literals, edit) if change.tag != "equal"]
    blocks: list[list[int]] = []
    for change in changes:
        start, end, first, stop = change.src_start, change.src_end, change.dest_start, change.dest_end
        if blocks and blocks[-1][1] == start and blocks[-1][3] == first:
            blocks[-1][1], blocks[-1][3] = end, stop
        else:
            blocks.append([start, end, first, stop])
    lost = sum(end - start for start, end, _, _ in blocks)
    if not draft or lost > max(_REWRITTEN * len(draft), min(_LONGEST - 1, len(draft) - 2), 1):
        return []

    removed = {literal for start, end, _, _ in blocks for literal in literals[start:end]}
    found: list[Correction] = []
    for start, end, first, stop in blocks:
        anchors = {anchor for _, anchor in draft[start:end] if anchor >= 0 and is_term[anchor]}
        if not anchors or first == stop or removed.issuperset(edit[first:stop]):
            continue  # grammar, a deletion, or a move
        # Words that were kept may belong to the same term.
        while (
            start > 0
            and first > 0
            and draft[start - 1][1] in anchors
            and literals[start - 1] == edit[first - 1]
        ):
            start, first = start - 1, first - 1
        while (
            end < len(draft) and stop < len(edit) and draft[end][1] in anchors and literals[end] == edit[stop]
        ):
            end, stop = end + 1, stop + 1
        while first < stop and not is_word[stop - 1]:
            stop -= 1
        while first < stop and not is_word[first]:
            first += 1
        low, high = min(anchors), max(anchors) + 1
        is_clear = all(other[1] <= low or high <= other[0] for other in found)
        if is_clear and high - low <= _LONGEST and 0 < stop - first <= _LONGEST and is_word[first:stop].all():
            found.append((low, high, first, stop))
    return found


def _novelties(
    f: Array, e: Array, is_term: Array, is_new: Array, beliefs: Array, live: Live
) -> list[Correction]:
    """Terms whose usual translations are missing, each with a new word in their place."""
    chances = np.zeros(beliefs.shape, np.float32)
    associations(live.aligner.lexicon, f, e, chances)
    is_usual = (chances > _UNUSUAL) & (beliefs > _LINKED)
    orphans, strangers = is_term & ~is_usual.any(axis=1), is_new & ~is_usual.any(axis=0)
    odds = beliefs * np.outer(orphans, strangers)
    found = []
    while odds.max() > _FAINT:
        i, j = map(int, np.unravel_index(odds.argmax(), odds.shape))
        found.append((i, i + 1, j, j + 1))
        odds[i], odds[:, j] = 0, 0
    return found
