"""`nmfcore factor`."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..io.decode import naming
from ..io.matrices import read_matrix, write_factors
from ..io.output import FACTOR_FILES, check_output
from ..local import factorize
from .errors import one_line_errors
from .options import Encoding, Header, Labels, Sheet, tell


def factor(
    path: Annotated[
        Path, typer.Argument(help="CSV, TSV, a whitespace table, Excel, .npy, .npz, .mtx or .mat.")
    ],
    r: Annotated[int, typer.Option("-r", "--rank", min=1, help="The inner dimension.")],
    out: Annotated[Path | None, typer.Option(help="A folder for A.csv and W.csv.")] = None,
    loss: Annotated[str, typer.Option(help="frobenius, or kl for counts.")] = "frobenius",
    init: Annotated[str, typer.Option(help="The start: svd, random or separable.")] = "svd",
    solver: Annotated[str, typer.Option(help="fast, or multiplicative for Lee and Seung's.")] = "fast",
    seed: Annotated[int, typer.Option(min=0, help="Seed of the start.")] = 0,
    max_iter: Annotated[int, typer.Option(min=0, help="Most iterations to run.")] = 500,
    tol: Annotated[float | None, typer.Option(help="Least progress that keeps it going.")] = None,
    header: Header = None,
    labels: Labels = None,
    variable: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Factorize a nonnegative matrix as M = A W by local search. An empty cell is a missing value."""
    with one_line_errors():
        matrix = read_matrix(path, header=header, labels=labels, variable=variable, encoding=encoding)
        tell(matrix.notes)
        if out and out.exists():
            check_output(out, FACTOR_FILES, path)
        M = matrix.values
        missing = np.isnan(M) if isinstance(M, np.ndarray) else np.zeros((1, 1), bool)
        mask = ~missing if missing.any() else None
        with naming(path):
            fit = factorize(M, r, loss, mask, seed, init=init, solver=solver, max_iter=max_iter, tol=tol)
        if out:
            write_factors(out, fit.A, fit.W, matrix, path)

    for axis, kind in [(1, "row"), (0, "column")]:
        if (blank := missing.all(axis)).any():
            more = f", like {blank.sum() - 1:,} more" if blank.sum() > 1 else ""
            tell([f"{kind} {blank.argmax() + 1} has no values{more}, and is fitted as an average {kind}"])
    typer.echo(f"{M.shape[0]:,} x {M.shape[1]:,} matrix, {missing.sum():,} entries missing, r = {r}")
    ending = "" if fit.converged else "; stopped by --max-iter"
    typer.echo(f"relative {loss} error {fit.errors[-1]:.4g} after {len(fit.errors) - 1} iterations{ending}")
    if fit.held_out_error is not None:
        typer.echo(f"held-out error {fit.held_out_error:.3g}, on known cells that a trial fit did not see")
    typer.echo(f"wrote {out / 'A.csv'} and {out / 'W.csv'}" if out else "use --out FOLDER to save A and W")
