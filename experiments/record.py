"""Recorded results: tidy CSV files in data/results/, each row with its command, versions and hardware."""

import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

import pandas as pd

RESULTS = Path(__file__).parents[1] / "data" / "results"
SHARED = Path(os.environ.get("NMFCORE_SHARED", Path(__file__).parents[2] / "shared"))


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if "model name" in line] if info.exists() else []
    return f"{names[0].partition(': ')[2] if names else platform.machine()}, {os.cpu_count()} cores"


class Record:
    """A table that a driver fills row by row, and resumes after an interruption.

    Rows gather in NAME.part.csv. Only `publish` replaces NAME.csv, and the next run then starts afresh.
    """

    def __init__(self, name: str, packages: tuple[str, ...] = ()) -> None:
        self.name, self.path = name, RESULTS / f"{name}.part.csv"
        self.rows = pd.read_csv(self.path).to_dict("records") if self.path.exists() else []
        module = getattr(sys.modules["__main__"].__spec__, "name", Path(sys.argv[0]).name)
        self.context = {
            "command": f"python -m {module}",
            "versions": " ".join(f"{p}={version(p)}" for p in ("nmfcore", "numpy", "numba", *packages)),
            "hardware": hardware(),
        }

    def has(self, **key) -> bool:
        return any(all(row.get(column) == value for column, value in key.items()) for row in self.rows)

    def add(self, **row) -> None:
        self.rows.append({**row, **self.context})
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(".tmp")
        self.table.to_csv(draft, index=False, float_format="%.6g", lineterminator="\n")
        draft.replace(self.path)
        print(*(f"{k}={v:.5g}" if isinstance(v, float) else f"{k}={v}" for k, v in row.items()), flush=True)

    def publish(self) -> None:
        self.path.replace(RESULTS / f"{self.name}.csv")

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows)
