"""Splitting a paragraph into sentences."""

import regex

from dragoman.text.languages import Language

_RULES = {"prs": "fa", "ps": "fa"}
_WINDOW = 4000  # characters handed to sentencex at once, whose time grows faster than its input

_STOP = regex.compile(r"[\p{Sentence_Terminal}…;]\p{Cf}*+.", regex.DOTALL)
_WORDY = regex.compile(r"[\p{L}\p{N}]")
_UNSPACED_STOP = regex.compile(r"[。！？｡][」』）”’]*", regex.REVERSE)
_CLOSERS = regex.compile(r"(?:[\p{Pe}\p{Pf}\p{Cf}\"'\ufffc]|\[\d+\])*+\s*")
# "1." or "iv." that numbers the sentence after it.
_LABEL = regex.compile(r"\W{0,9}(?:\d+(?:\.\d+)*|\p{L}|[ivxIVX]{1,5}|الف)?\W{0,9}")
# Initials and dotted abbreviations in Arabic script, which has no capitals to tell them by: هـ.ش.
_INITIAL = regex.compile(r"(?:^|[\s.(\d])[\p{Arabic}&&\p{L}]ـ?\.\s*", regex.REVERSE | regex.V1)


def sentence_spans(text: str, language: Language) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, without the spaces around it."""
    spans: list[tuple[int, int]] = []
    start = 0
    for end in [*_cuts(text, language), len(text)]:
        if end < len(text) and (end <= start or not _ends_sentence(text, start, end)):
            continue
        sentence = text[start:end]
        if spans and sentence.strip() and not _WORDY.search(sentence):  # a closing quote, set off by a space
            spans[-1] = spans[-1][0], start + len(sentence.rstrip())
        elif sentence.strip():
            spans.append((end - len(sentence.lstrip()), start + len(sentence.rstrip())))
        start = end
    return spans


def split_sentences(text: str, language: Language) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]


def _cuts(text: str, language: Language) -> list[int]:
    """Where sentencex would start a sentence, moved past the quotes and notes that close the last."""
    if not _STOP.search(text):
        return []
    import sentencex

    rules = _RULES.get(language.code, language.code)
    cuts: list[int] = []
    start = 0
    while start < len(text):
        found = sentencex.get_sentence_boundaries(rules, text[start : start + _WINDOW])
        starts = [start + sentence["start_index"] for sentence in found[1:]]
        cuts += starts
        start = starts[-1] if starts and start + _WINDOW < len(text) else start + _WINDOW
    return [cut if text[cut - 1].isspace() else _CLOSERS.match(text, cut).end() for cut in cuts]  # type: ignore[union-attr]


def _ends_sentence(text: str, start: int, end: int) -> bool:
    if not text[end - 1].isspace() and not _UNSPACED_STOP.match(text, start, end):
        return False  # ۲.۵
    return not (_LABEL.fullmatch(text, start, end) or _INITIAL.match(text, start, end))
