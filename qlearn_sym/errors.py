"""The errors and warnings that the package raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A request that cannot be met as written. The command line exits with status 2."""


class SolveError(RuntimeError):
    """A number that could not be established. The command line exits with status 1."""


class NoSolutionError(InputError, SolveError):
    """Parameters at which the model is known to have no solution."""


class QlearnWarning(UserWarning):
    """A result that stands, with a limit that its reader should know."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, and the full list."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    close = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.5)
    guess = f"did you mean {by_lower_case[close[0]]!r}? " if close else ""
    return f"{guess}(known: {', '.join(by_lower_case.values()) or 'none'})"
