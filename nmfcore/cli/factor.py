"""`nmfcore factor`."""

from pathlib import Path
from typing import Annotated

import typer

from .errors import one_line_errors

Header = Annotated[bool | None, typer.Option("--header/--no-header", help="Is a table's first row names?")]
Labels = Annotated[bool | None, typer.Option("--labels/--no-labels", help="Is its first column names?")]
Variable = Annotated[
    str | None,
    typer.Option("--variable", "--sheet", help="Which sheet, or matrix of a .mat or .npz file, to read."),
]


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
    variable: Variable = None,
) -> None:
    """Factorize a nonnegative matrix as M = A W by local search. An empty cell is a missing value."""
    import numpy as np

    from ..io.decode import naming
    from ..io.matrices import read_matrix, write_factors
    from ..local import factorize

    with one_line_errors():
        matrix = read_matrix(path, header=header, labels=labels, variable=variable)
        M = matrix.values
        missing = np.isnan(M) if isinstance(M, np.ndarray) else np.zeros((1, 1), bool)
        with naming(path):
            for axis, kind in [(1, "row"), (0, "column")]:
                if (blank := missing.all(axis)).any():
                    raise ValueError(f"{kind} {blank.argmax() + 1} of the matrix has no values; delete it")
            mask = ~missing if missing.any() else None
            fit = factorize(M, r, loss, mask, seed, init=init, solver=solver, max_iter=max_iter, tol=tol)
        if out:
            write_factors(out, fit.A, fit.W, matrix, path)

    typer.echo(f"{M.shape[0]:,} x {M.shape[1]:,} matrix, {missing.sum():,} entries missing, r = {r}")
    ending = "" if fit.converged else "; stopped by --max-iter"
    typer.echo(f"relative {loss} error {fit.errors[-1]:.4g} after {len(fit.errors) - 1} iterations{ending}")
    typer.echo(f"wrote {out / 'A.csv'} and {out / 'W.csv'}" if out else "use --out FOLDER to save A and W")
