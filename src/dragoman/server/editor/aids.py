"""What helps with one segment: completion, checks, terms, the concordance, dictionaries and spelling."""

from fastapi import APIRouter

from dragoman.project import concordance, dictionaries
from dragoman.project.completion import complete_tagged
from dragoman.server import turns
from dragoman.server.editor import schemas
from dragoman.server.needs import Editor, Served
from dragoman.text.tags import parse_markup

router = APIRouter(prefix="/projects/{project}", tags=["aids"])


@router.post("/complete")
async def complete(project: Served, asked: schemas.CompletionRequest) -> schemas.Completion:
    """The best way to go on from what a translator has typed."""

    def work() -> schemas.Completion:
        if asked.markup:
            rest, draft = complete_tagged(project, asked.source, asked.prefix)
        else:
            draft = project.complete(asked.source, asked.prefix)
            rest = draft.text[len(asked.prefix) :]
        return schemas.Completion.model_validate({"rest": rest, "phrases": draft.phrases})

    return await turns.run(max(len(asked.source), len(asked.prefix)), work)


@router.post("/checks")
async def check(project: Served, asked: schemas.CheckRequest) -> schemas.Checks:
    """Numbers, terms, negations, tags, script, length and spelling. Nothing is learned."""

    def work() -> schemas.Checks:
        source, target = (
            parse_markup(it).text if asked.markup else it for it in (asked.source, asked.target)
        )
        issues = project.check(asked.source, asked.target, tagged=asked.markup)
        misspellings = project.speller.check(target, source, asked.key)
        return schemas.Checks.model_validate({"issues": issues, "misspellings": misspellings})

    return await turns.run(max(len(asked.source), len(asked.target)), work)


@router.post("/glossary/find")
async def find_terms(project: Served, asked: schemas.Sentence) -> list[schemas.Hit]:
    """The glossary's entries that apply to a source text."""
    hits = await turns.run(len(asked.text), lambda: project.glossary.find(asked.text))
    return [schemas.Hit.model_validate(hit) for hit in hits]


@router.post("/phrase")
async def explain_phrase(
    project: Served, caller: Editor, asked: schemas.PhraseRequest
) -> schemas.PhraseStory:
    """Other translations of a phrase of a draft, and who taught this one in which sentence."""

    def work() -> schemas.PhraseStory:
        lesson = concordance.lesson(project, asked.text[slice(*asked.span)], asked.translation, asked.edit)
        choices = project.choices(asked.text, asked.span)
        return schemas.PhraseStory.model_validate({"choices": choices, "lesson": lesson})

    return await turns.run(len(asked.text), work)


@router.post("/concordance")
def search_memory(project: Served, caller: Editor, asked: schemas.ConcordanceRequest) -> list[schemas.Use]:
    """Sentence pairs with words that start like the text, newest first, with their translation marked."""
    uses = concordance.search(project, asked.text, asked.side, asked.limit)
    return [schemas.Use.model_validate(use) for use in uses]


@router.post("/dictionaries/find")
def look_up(project: Served, asked: schemas.Word) -> schemas.Meanings:
    """A source word, in the project's own lexicon and in its StarDict dictionaries."""
    return schemas.Meanings.model_validate(dictionaries.look_up(project, asked.text))


@router.post("/spelling/suggest")
def suggest_spellings(project: Served, asked: schemas.Word) -> list[str]:
    return project.speller.suggest(asked.text)


@router.get("/spelling/approved")
def list_approved_words(project: Served, caller: Editor) -> list[str]:
    return project.speller.approved.all()


@router.post("/spelling/approve", status_code=204)
def approve_word(project: Served, caller: Editor, word: schemas.Word) -> None:
    """Accept a spelling, for the whole team."""
    project.speller.approved.add(word.text)


@router.post("/spelling/withdraw", status_code=204)
def withdraw_word(project: Served, caller: Editor, word: schemas.Word) -> None:
    project.speller.approved.remove(word.text)
