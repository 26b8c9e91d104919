"""Finding out, before long work, whether its result can be written."""

import tempfile
from pathlib import Path

from qlearn_sym.errors import InputError


def check_writable(path: Path) -> None:
    """Refuses a file that cannot be written. Changes nothing."""
    try:
        with path.open("ab") if path.exists() else tempfile.TemporaryFile(dir=path.parent):
            pass
    except OSError as error:
        raise InputError(f"cannot write {str(path)!r}: {error.strerror}") from None


def make_folder(path: Path) -> None:
    """Makes a folder if it is missing, and refuses one in which no file can be written."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise InputError(f"cannot write to the folder {str(path)!r}: {error.strerror}") from None
