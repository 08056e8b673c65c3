"""The decorators for compiled code. Every use of Numba's private interface is in this module.

`kernel` may allocate, `hot` may not, and `inline` is a `hot` helper that only kernels can call.
Without reference counting a call costs a tenth as much, but it must return only scalars:
a returned view can outlive its memory.
"""

import functools
import hashlib
import logging
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import caching, config, event
from numba.cpython.unsafe import numbers
from numba.extending import overload

F = TypeVar("F", bound=Callable[..., Any])

# Casts for kernels. To the type checker their results are plain numbers.
f32 = cast(Callable[[Any], float], np.float32)
i64 = cast(Callable[[Any], int], np.int64)

_REORDERING = {"reassoc", "contract", "nsz"}
_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (dragoman[\w.]*) import (\w+)", re.MULTILINE)
_log = logging.getLogger("dragoman")


@functools.cache
def _digest(path: Path) -> str:
    """A digest of a module and of the modules that it imports from, whose code Numba inlines."""
    source = path.read_bytes()
    digest = hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + source)
    for module, name in _IMPORT.findall(source):
        stem = _ROOT.joinpath(*module.decode().split("."))
        for imported in (stem.with_suffix(".py"), stem / f"{name.decode()}.py"):
            if imported.is_file() and b"dragoman.kernels" in imported.read_bytes() and imported != path:
                digest.update(_digest(imported).encode())
    return digest.hexdigest()[:16]


class _Locator(caching._CacheLocator):
    """Files compiled code under its digest. Numba's own stamp misses a change in a callee's file."""

    def __init__(self, function: Any, file: str) -> None:
        settings = f"{_digest(Path(__file__))[:6]}-{numba.__version__}-{int(bool(config.BOUNDSCHECK))}"  # type: ignore[attr-defined]
        self._stamp = f"{_digest(Path(file))}-{settings}"
        self._line = function.__code__.co_firstlineno
        self._py_file = file

    def get_cache_path(self) -> str:
        root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("dragoman")
        return str(Path(root, "kernels", self._stamp))

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return str(self._line)

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import all of its compiler, which cached code does not need.
        numba.core.runtime.rtsys.initialize(target_context)  # type: ignore[attr-defined]
        try:
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except OSError:
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
        except OSError as error:
            _notice(
                f"Compiled code cannot be kept ({error.strerror}). Set NUMBA_CACHE_DIR to a writable folder."
            )


@functools.cache
def _notice(message: str) -> None:
    _log.warning(message)


class _Announcer(event.Listener):
    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith("dragoman."):
            _notice("Compiling for this computer. This happens once, and takes a minute or two.")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())  # type: ignore[no-untyped-call]


def _widened(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)  # type: ignore[no-untyped-call]
    return numba.int64 if isinstance(kind, numba.types.Integer) and kind != numba.uint64 else kind


def _compile(function: F, *, cached: bool, **options: Any) -> F:
    compiled = cast(Any, numba.njit)(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    if compiled is function:  # NUMBA_DISABLE_JIT
        return function
    if cached:
        compiled._cache = _Cache(function)  # type: ignore[no-untyped-call]
    # Numba would compile a callee anew for each constant, and each width of integer, that it is given.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, keywords: template([*map(_widened, args)], keywords)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile a function that may allocate. It releases the GIL."""
    return _compile(function, cached=True, nogil=True, _nrt=True)


def hot(function: F) -> F:
    """Compile a function that allocates nothing. Sums may be reordered, so that they vectorise.

    Callers get it inlined. A shared copy would be that of whichever was loaded first, with its rounding.
    """
    return _compile(function, cached=True, nogil=True, _nrt=False, forceinline=True, fastmath=_REORDERING)


def inline(function: F) -> F:
    """Compile a helper into its callers. Python cannot call it."""
    return _compile(
        function, cached=False, _nrt=False, forceinline=True, no_cpython_wrapper=True, fastmath=_REORDERING
    )


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit of a number that is not zero."""
    return (int(bits) & -int(bits)).bit_length() - 1


@overload(lowest_bit, strict=False)
def _lowest_bit(bits: Any) -> Any:
    return lambda bits: numbers.trailing_zeros(bits)  # type: ignore[call-arg]
