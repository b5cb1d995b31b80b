"""`nmfcore rank`."""

import sys
from decimal import Context
from pathlib import Path
from typing import Annotated, Any

import typer

from .errors import one_line_errors
from .factor import Header, Labels, Variable


def rank(
    path: Annotated[
        Path, typer.Argument(help="CSV, TSV, a whitespace table, Excel, .npy, .npz, .mtx or .mat.")
    ],
    time_limit: Annotated[float, typer.Option(help="Seconds after which to report the best bounds.")] = 60,
    tolerance: Annotated[
        float | None, typer.Option(help="Treat the entries as rounded to this accuracy.")
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Take even 15-digit decimals literally.")] = False,
    out: Annotated[Path | None, typer.Option(help="A folder for the factors, A.csv and W.csv.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the search for factors.")] = 0,
    header: Header = None,
    labels: Labels = None,
    variable: Variable = None,
) -> None:
    """Certified bounds on the nonnegative rank of a matrix."""
    from ..exact.certified import FLOAT_TOLERANCE, nonnegative_rank
    from ..io.decode import naming
    from ..io.matrices import read_matrix, write_factors

    with one_line_errors():
        if exact and tolerance is not None:
            raise ValueError("--exact and --tolerance exclude each other")
        matrix = read_matrix(path, exact=True, header=header, labels=labels, variable=variable)
        M = matrix.values
        digits = max(map(_decimal_digits, M.flat), default=0) if tolerance is None and not exact else 0
        if digits >= 15:
            tolerance = FLOAT_TOLERANCE
            typer.echo("note: the entries look like saved floats; --exact takes them literally", err=True)
        elif digits >= 4:
            typer.echo(
                "note: decimals are taken literally; if they are rounded, give a --tolerance", err=True
            )
        if out is not None:
            out.mkdir(parents=True, exist_ok=True)
        with naming(path):
            bounds = nonnegative_rank(M, time_limit, tolerance=tolerance, seed=seed)
        typer.echo(bounds)
        if out is not None:
            sys.set_int_max_str_digits(0)  # exact factors can be very long
            write_factors(out, bounds.A, bounds.W, matrix, path, numbered=False)


def _decimal_digits(x: Any) -> int:
    """The significant digits of a decimal fraction such as 0.125; 0 for an integer, or for 1/3."""
    if x.denominator == 1 or pow(10, x.denominator.bit_length(), x.denominator):
        return 0
    return len(Context(prec=50).divide(x.numerator, x.denominator).as_tuple().digits)
