"""The `nmfcore` command. Each subcommand imports the library when it runs, so that --help is quick."""

import typer

from .factor import factor
from .rank import rank
from .reproduce import reproduce
from .topics import topics

app = typer.Typer(
    help="A course on nonnegative matrix factorization and topic models, and the library under it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (reproduce, topics, factor, rank):
    app.command()(command)
