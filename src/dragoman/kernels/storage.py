"""Saving trees of arrays in one file, and mapping them back.

The manifest names only plain data types that the caller expects, so loading runs nothing from a file.
"""

import json
import mmap
import os
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from dragoman.errors import DamagedModelError

_ARRAYS, _MANIFEST = "arrays.bin", "manifest.json"
_ALIGNMENT = 64
_PLAIN = [np.dtype(name) for name in ("u1", "i2", "i4", "i8", "f4", "f8")]


def save_tree(folder: Path, version: int, tree: Any) -> None:
    """Save named tuples, tuples, dicts, arrays, lists of one-line strings, and JSON's scalars."""
    folder.mkdir(parents=True, exist_ok=True)
    checksum = 0
    with (folder / _ARRAYS).open("wb") as file:

        def describe(node: Any) -> Any:
            nonlocal checksum
            if isinstance(node, np.ndarray):
                at, data = file.tell(), np.ascontiguousarray(node).reshape(-1).view(np.uint8)
                whole = len(data) // 8 * 8
                tail = data[whole:].tobytes() + bytes(_ALIGNMENT - len(data) % _ALIGNMENT)
                file.write(data[:whole].data)
                file.write(tail)
                checksum += _sum(data[:whole]) + _sum(tail)
                return {"array": str(node.dtype), "shape": node.shape, "at": at}
            if isinstance(node, list):
                text = "".join(line + "\n" for line in node).encode("utf-8", "surrogatepass")
                return {"lines": describe(np.frombuffer(text, np.uint8))}
            if isinstance(node, tuple):
                return {"tuple": type(node).__name__, "items": [describe(item) for item in node]}
            if isinstance(node, dict):
                return {"dict": {name: describe(item) for name, item in node.items()}}
            return node

        described = json.dumps(describe(tree))
        file.flush()
        os.fsync(file.fileno())
    checksum = (checksum + zlib.crc32(described.encode())) % 2**64
    (folder / _MANIFEST).write_text(
        f'{{"version": {version}, "checksum": {checksum}, "tree": {described}}}\n'
    )


def load_tree(
    folder: Path, version: int, tuples: Iterable[type], records: Iterable[np.dtype[Any]], mapped: bool = True
) -> Any:
    """Arrays are mapped copy-on-write: to kernels they are like any other, and the file never changes.

    Tables that will change are better not `mapped`, as each page's first change would cost a fault.
    """
    makers: Mapping[str, Any] = {kind.__name__: kind for kind in tuples} | {"tuple": lambda *items: items}
    dtypes = {str(dtype): dtype for dtype in (*_PLAIN, *records)}

    def build(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        if "array" in node:
            return np.ndarray(node["shape"], dtypes[node["array"]], data, node["at"])
        if "lines" in node:
            return build(node["lines"]).tobytes().decode("utf-8", "surrogatepass").split("\n")[:-1]
        if "tuple" in node:
            return makers[node["tuple"]](*map(build, node["items"]))
        return {name: build(item) for name, item in node["dict"].items()}

    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["version"] != version:
            raise ValueError("they are of another version")
        with (folder / _ARRAYS).open("rb") as file:
            data = (
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
                if mapped
                else np.fromfile(file, np.uint8)
            )
        # Kernels do not check bounds, so damage must be found here.
        if (_sum(data) + zlib.crc32(json.dumps(manifest["tree"]).encode())) % 2**64 != manifest["checksum"]:
            raise ValueError("their checksum is wrong")
        return build(manifest["tree"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DamagedModelError(f"The compiled files in {folder} cannot be used: {error}") from error


def _sum(data: Any) -> int:
    return int(np.frombuffer(data, np.uint64).sum())
