"""Completing a segment that has tags."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from dragoman.engine.drafts import Draft
from dragoman.text.tags import Tagged, parse_markup, place_tags

if TYPE_CHECKING:
    from dragoman.project.project import Project


class Completion(NamedTuple):
    rest: str  # markup, to follow the prefix
    plain: Draft  # the prefix and the rest, without tags


def complete_tagged(project: "Project", markup: str, prefix: str) -> Completion:
    """What follows a translator's typing. The tags that they have placed stay, and the others come later."""
    source, typed = parse_markup(markup), parse_markup(prefix)
    draft = project.complete(source.text, typed.text)
    start = len(typed.text)
    rest = draft.text[start:]
    if not source.tags:
        return Completion(Tagged(rest).markup, draft)
    if not draft.links:
        draft = replace(draft, links=tuple(project.engine.align(source.text, draft.text)))
    used = Counter((tag.name, tag.role) for tag in typed.tags)
    opened = {tag.name for tag in typed.tags if tag.role == "open"}
    half_word = len(rest.partition(" ")[0]) if typed.text[-1:].isalnum() and rest[:1].isalnum() else 0
    tags = []
    for tag in place_tags(source, draft.text, draft.links).tagged.tags:
        if used[tag.name, tag.role]:
            used[tag.name, tag.role] -= 1
        # A pair that belongs among the typed words is the translator's to place, and a check says so.
        elif tag.name in opened if tag.role == "close" else tag.at >= start:
            opened.add(tag.name)
            tags.append(tag._replace(at=max(tag.at - start, half_word)))
    return Completion(Tagged(rest, tuple(tags)).markup, draft)
