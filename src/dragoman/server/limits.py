"""How much one request may bring."""

from collections.abc import Callable
from typing import TypeVar

BODY_BYTES = 2 * 2**20
BATCH_SEGMENTS = 5_000
SEGMENT_CHARACTERS = 50_000
NAME_CHARACTERS = 500
ALTERNATIVES = 20

Endpoint = TypeVar("Endpoint", bound=Callable[..., object])


def body_limit(size: int) -> Callable[[Endpoint], Endpoint]:
    """Let one route take a body of up to `size` bytes. It goes under the router's decorator."""

    def mark(endpoint: Endpoint) -> Endpoint:
        vars(endpoint)["body_limit"] = size
        return endpoint

    return mark
