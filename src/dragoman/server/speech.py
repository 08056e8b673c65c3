"""The JSON API's route for a speech recogniser's output."""

from fastapi import APIRouter, Request
from pydantic import Field

from dragoman.formats.speech import best_paths, parse_lattice
from dragoman.server import limits, schemas, turns
from dragoman.server.needs import Served
from dragoman.text.transcripts import Transcript, pack, unpack

router = APIRouter(prefix="/api", responses={"4XX": {"model": schemas.Fault, "description": "Refused"}})


class Heard(schemas.Sent):
    text: schemas.Text
    score: float = Field(0.0, ge=-1e30, le=1e30, description="The recogniser's, as a natural log.")


class SpeechRequest(schemas.Sent):
    utterances: list[schemas.Text | list[Heard]] = Field(
        max_length=limits.BATCH_SEGMENTS,
        description="Each is a PLF lattice, or a list of transcripts.",
        examples=[["((('court', -0.2, 1), ('caught', -1.7, 1),),)", [{"text": "the court", "score": -3.1}]]],
    )
    fast: bool = Field(False, description="Search less widely.")


class SpeechDraft(schemas.Shown):
    source: str = Field(description="The transcript that was translated.")
    text: str


class SpeechDrafts(schemas.Shown):
    drafts: list[SpeechDraft]


@router.post("/projects/{project}/speech", tags=["drafts"])
async def translate_speech(project: Served, asked: SpeechRequest, request: Request) -> SpeechDrafts:
    """One draft for each utterance, chosen among the translations of its best transcripts."""
    lattices = {utterance for utterance in asked.utterances if isinstance(utterance, str)}
    texts = [
        utterance if isinstance(utterance, str) else pack(Transcript(it.text, it.score) for it in utterance)
        for utterance in asked.utterances
    ]

    def draft(text: str) -> SpeechDraft:
        transcripts = best_paths(parse_lattice(text)) if text in lattices else unpack(text)
        return SpeechDraft.model_validate(project.translate_speech(transcripts, fast=asked.fast))

    return SpeechDrafts(drafts=await turns.each(texts, draft, request.is_disconnected))
