"""`nmfcore factor`."""

from typing import Annotated

import typer

Header = Annotated[bool | None, typer.Option("--header/--no-header", help="Is a table's first row names?")]
Labels = Annotated[bool | None, typer.Option("--labels/--no-labels", help="Is its first column names?")]
Variable = Annotated[str | None, typer.Option(help="Which matrix of a .mat or .npz file to read.")]
