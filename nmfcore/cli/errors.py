"""How a command reports bad input."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Turn the library's complaints about input into one line and exit status 1."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader, such as `head`, has had enough; Typer ends quietly
    except (ValueError, OSError, MemoryError) as error:
        message = (
            f"{error.filename}: {error.strerror}"
            if isinstance(error, OSError) and error.filename
            else str(error)
        )
        typer.echo(f"error: {' '.join(message.split()) or 'out of memory'}", err=True)
        raise typer.Exit(1) from error
