"""Whether what is taught sticks, on the Dari document: sentences, corrected terms and glossaries."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import corpora, options, ours, report
from benchmarks.corpora import Corpus, Pair, sources, targets
from dragoman import Project
from dragoman.engine.drafts import Origin, Span
from dragoman.formats.glossaries import read_glossary

_SEED = 1
_HISTORY = 500  # segments post-edited first, in the trial with a history
_FUNCTION_WORDS = 150  # the commonest words of the baseline stand for them
_WORD = re.compile(r"(?<![\w'’-])[a-z]{4,}(?![\w'’-])")


def main() -> None:
    given = options.parser(__doc__).parse_args()
    corpus = corpora.load(given.data, "en-prs", given.limit)
    with (
        ours.scratch() as folder,
        Project.create(folder / "p", *corpus.languages, corpora={"base": corpus.train}) as project,
    ):
        run(project, corpus, given.data / "en-prs/lexicon.tsv")


def run(project: Project, corpus: Corpus, lexicon: Path) -> None:
    report.table("What sticks", ["Trial", "Right", "Of"], _trials(project, corpus, lexicon))
    report.table(
        "A word list, with no learning", ["Glossary", "BLEU", "chrF"], _word_list(project, corpus, lexicon)
    )


def _trials(project: Project, corpus: Corpus, lexicon: Path) -> Iterator[tuple[str, int, int]]:
    taught = random.Random(_SEED).sample(list(dict(corpus.test).items()), 60)
    for source, target in taught:
        project.learn(source, target, author="trial")
    right = sum(project.translate(source).text == target.strip() for source, target in taught)
    yield "Taught sentences returned", right, len(taught)
    project.forget(author="trial")

    yield "A term corrected in the draft", *_corrected_terms(project, corpus, corpus.test, in_draft=True)
    yield "A term changed in the reference", *_corrected_terms(project, corpus, corpus.test, in_draft=False)
    history = min(_HISTORY, len(corpus.test) // 2)
    for source, target in corpus.test[:history]:
        project.learn(source, target, author="trial")
    rest = corpus.test[history:]
    yield (
        f"A term corrected in the draft, after {history} edits",
        *_corrected_terms(project, corpus, rest, in_draft=True),
    )
    project.forget(author="trial")
    yield "Mandatory terms in drafts", *_mandatory_terms(project, sources(corpus.test)[::6], lexicon)


def _corrected_terms(
    project: Project, corpus: Corpus, pairs: Sequence[Pair], in_draft: bool
) -> tuple[int, int]:
    """Give a word an invented translation in one edit, and look for it in the word's next sentence."""
    common = Counter(word for line in sources(corpus.train) for word in line.lower().split())
    function_words = {word for word, _ in common.most_common(_FUNCTION_WORDS)}
    uses: dict[str, dict[str, str]] = defaultdict(dict)
    for source, reference in pairs:
        for word in set(_WORD.findall(source)) - function_words:
            uses[word].setdefault(source, reference)
    chance = random.Random(_SEED)
    recurring = sorted(word for word, sentences in uses.items() if len(sentences) > 1)
    chosen = chance.sample(recurring, min(100, len(recurring)))
    right = 0
    for word in chosen:
        (source, reference), (following, _), *_ = uses[word].items()
        term = "".join(chance.choices("بپتجچخدرزژسشغفکگلمن", k=6))
        if in_draft:
            draft = project.translate(source)
            text, links = draft.text, draft.links
        else:
            text, links = reference, tuple(project.engine.align(source, reference))
        for found in reversed([found for found in _WORD.finditer(source) if found[0] == word]):
            text, links = _with_term(text, links, found.span(), found.start() / len(source), term)
        project.learn(source, text, key="trial", force=True)
        right += term in project.translate(following).text
        project.retract("trial")
    return right, len(chosen)


def _with_term(
    text: str, links: tuple[tuple[Span, Span], ...], word: Span, share: float, term: str
) -> tuple[str, tuple[tuple[Span, Span], ...]]:
    """The term in place of the word's translation, or else as far into the text as the word is."""
    spans = sorted(target for source, target in links if source[0] < word[1] and word[0] < source[1])
    if spans:
        start, end = spans[0]
        for following in spans[1:]:
            end = end if text[end : following[0]].strip() else max(end, following[1])
    else:
        start = end = text.rfind(" ", 0, int(share * len(text))) + 1
        term += " "
    shift = len(term) - (end - start)
    kept = tuple(
        (source, (first + shift, stop + shift) if first >= end else (first, stop))
        for source, (first, stop) in links
        if first >= end or stop <= start
    )
    return text[:start] + term + text[end:], kept


def _mandatory_terms(project: Project, lines: Sequence[str], lexicon: Path) -> tuple[int, int]:
    """The whole word list as mandatory terms, which is far denser than a real glossary."""
    project.glossary.add(read_glossary(lexicon, project.source, project.target)[0], file=lexicon.name)
    present = []
    for line in lines:
        draft = project.translate(line)
        if all(phrase.origin is not Origin.MEMORY for phrase in draft.phrases):
            present += [
                any(form in draft.text for form in term.targets) for term in project.glossary.terms(line)
            ]
    project.forget(file=lexicon.name)
    return sum(present), len(present)


def _word_list(project: Project, corpus: Corpus, lexicon: Path) -> Iterator[tuple[str, float, float]]:
    pairs = corpus.test[::3]

    def scores() -> tuple[float, float]:
        return corpus.scores([project.translate(source).text for source in sources(pairs)], targets(pairs))

    yield "None", *scores()
    entries, _ = read_glossary(lexicon, project.source, project.target)
    project.glossary.add(entries, preferred=True, file=lexicon.name)
    yield f"{len(entries):,} preferred terms", *scores()
    project.forget(file=lexicon.name)


if __name__ == "__main__":
    main()
