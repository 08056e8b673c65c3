"""Faults that a user can put right. Commands and routes show their message, with no traceback."""


class DragomanError(Exception):
    """The base of every error that is the input's or the environment's fault."""


class InputError(DragomanError):
    """A file, text or setting cannot be used. The message names it, and the cause."""


class LimitError(InputError):
    """An input is past a stated limit."""


class NotFoundError(DragomanError):
    """No such project, document, segment or edit."""


class ConflictError(DragomanError):
    """Someone else changed the same thing first."""


class StorageError(DragomanError):
    """A project cannot be read or written: busy, read-only, full, or of a newer version."""


class DamagedModelError(DragomanError):
    """Compiled files are missing, damaged or of another version. The log can rebuild them."""
