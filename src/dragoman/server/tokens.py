"""Personal tokens: who a request comes from, and what they may do. Only a token's hash is stored."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import TypedDict

import filelock
import platformdirs

from dragoman.errors import InputError, NotFoundError, StorageError


class Right(StrEnum):
    """Each includes those before it."""

    TRANSLATE = "translate"
    EDIT = "edit"
    REVIEW = "review"


@dataclass(frozen=True)
class Caller:
    name: str
    right: Right
    verified: bool = True  # False for the machine's own user, who needs no token

    def may(self, right: Right) -> bool:
        order = list(Right)
        return order.index(self.right) >= order.index(right)

    def author(self, claimed: str | None = None) -> str:
        """The name to put on an edit. A token's name cannot be overridden."""
        return self.name if self.verified or not claimed else claimed


class Holder(TypedDict):
    name: str
    right: str
    issued: str
    sha256: str


def _hash(token: str) -> str:
    # A token is 192 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Tokens:
    """A JSON file, kept outside the projects, which get copied. A running server sees changes at once."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or platformdirs.user_config_path("dragoman") / "tokens.json"

    def holders(self) -> list[Holder]:
        try:
            stored = json.loads(self.path.read_bytes())
            return [
                Holder(name=h["name"], right=Right(h["right"]), issued=h["issued"], sha256=h["sha256"])
                for h in stored
            ]
        except FileNotFoundError:
            return []
        except (OSError, ValueError, TypeError, KeyError) as fault:
            raise StorageError(f"Cannot read the tokens in {self.path}: {fault}") from None

    def caller(self, token: str) -> Caller | None:
        hashed = _hash(token)
        for holder in self.holders():
            if holder["sha256"] == hashed:
                return Caller(holder["name"], Right(holder["right"]))
        return None

    def issue(self, name: str, right: Right) -> str:
        """A new token for this person. It replaces their old one, and cannot be shown again."""
        name = name.strip()
        if not name or not name.replace("\u200c", "").isprintable():
            raise InputError("A token needs its holder's name, on one line.")
        token = "dgm_" + secrets.token_hex(24)
        issued = datetime.now(UTC).date().isoformat()
        with self._changing() as holders:
            holders[:] = [holder for holder in holders if holder["name"].casefold() != name.casefold()]
            holders.append(Holder(name=name, right=right, issued=issued, sha256=_hash(token)))
        return token

    def revoke(self, name: str) -> None:
        with self._changing() as holders:
            kept = [holder for holder in holders if holder["name"].casefold() != name.strip().casefold()]
            if len(kept) == len(holders):
                raise NotFoundError(f"{name} has no token in {self.path}.")
            holders[:] = kept

    @contextmanager
    def _changing(self) -> Iterator[list[Holder]]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(f"{self.path}.lock"):
                holders = self.holders()
                yield holders
                write_private(self.path, json.dumps(holders, ensure_ascii=False, indent=2) + "\n")
        except OSError as fault:
            raise StorageError(f"Cannot write {self.path}: {fault.strerror}.") from None


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, with one that only its owner can read."""
    part = path.with_name(path.name + ".part")
    part.unlink(missing_ok=True)
    with os.fdopen(os.open(part, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
        file.write(text)
    part.replace(path)
