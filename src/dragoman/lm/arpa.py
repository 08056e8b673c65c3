"""Writing a language model in the ARPA format that other toolkits read."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from dragoman.lm.counts import END, START, UNKNOWN
from dragoman.lm.kneser_ney import START_STATE, LanguageModel

_RESERVED = {UNKNOWN: "<unk>", START: "<s>", END: "</s>"}


def arpa_lines(model: LanguageModel, words: Sequence[str]) -> Iterator[str]:
    """The file's lines, without their ends. `words` spells each id, with no blanks."""
    states = model.states.tolist()
    contexts: list[tuple[str, ...]] = [()]
    for _, _, context, word in states[1:]:
        contexts.append((*contexts[context], _RESERVED.get(word) or words[word]))

    def line(score: float, ngram: tuple[str, ...], state: int) -> str:
        backoff = f"\t{states[state][0] / math.log(10):.7g}" if contexts[state] == ngram else ""
        return f"{score / math.log(10):.7g}\t{' '.join(ngram)}{backoff}"

    by_length = defaultdict(list)
    by_length[1] = [line(model.unigrams[UNKNOWN]["score"], ("<unk>",), 0), line(0.0, ("<s>",), START_STATE)]
    for key, score, following in model.arcs[model.arcs["key"] != 0].tolist():
        word = key & 0xFFFFFFFF
        ngram = (*contexts[(key >> 32) - 1], _RESERVED.get(word) or words[word])
        by_length[len(ngram)].append(line(score, ngram, following))

    yield "\\data\\"
    for length in sorted(by_length):
        yield f"ngram {length}={len(by_length[length])}"
    for length in sorted(by_length):
        yield from ("", f"\\{length}-grams:", *by_length[length])
    yield from ("", "\\end\\")
