"""How a command reports bad input."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

import typer

_FLAGS = {
    "header=True": "--header",
    "header=False": "--no-header",
    "labels=True": "--labels",
    "labels=False": "--no-labels",
    "zero_based=True": "--zero-based",
    "zero_based=False": "--one-based",
    "n_topics": "-k",
    "random_state": "--seed",
}
_KEYWORDS = (
    "anchors column encoding header init labels loss max_iter max_share max_words min_documents n_topics "
    "random_state refine seed sheet solver stop_words time_limit tol tolerance variable vocabulary zero_based"
)
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_NAME = rf"(?<![^\s(])(?P<name>{'|'.join(_KEYWORDS.split())})"
_KEYWORD = re.compile(rf"{_QUOTED}|{_NAME}(?:=(?P<value>{_QUOTED}|\w+(?:\.\d+)?|))?(?=[.,;:)]*(?:\s|$))")


def with_flags(message: str) -> str:
    """A library's message for a shell: `column=` becomes `--column`. Quoted text and paths stay."""

    def respell(match: re.Match[str]) -> str:
        name, value = match["name"], match["value"]
        if name is None or (value is None and "_" not in name):  # quoted, or a plain English word
            return match[0]
        flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
        return _FLAGS.get(match[0], f"{flag} {value}" if value else flag)

    path = message.partition(": ")[0]
    kept = len(path) if os.path.exists(path) else 0  # noqa: PTH110  # Path.exists raises on a long name
    return message[:kept] + " ".join(_KEYWORD.sub(respell, message[kept:]).splitlines())


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Turn the library's complaints about input into one line and exit status 1."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader, such as `head`, has had enough; Typer ends quietly
    except (ValueError, OSError, MemoryError) as error:
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        else:
            message = with_flags(str(error)) or "out of memory"
        typer.echo(f"error: {message}", err=True)
        raise typer.Exit(1) from error
