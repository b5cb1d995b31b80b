"""Time every public function and command at two sizes, record the results, and print them as Markdown.

An interrupted run resumes. Naming cases redoes those alone.
"""

import argparse
import compileall
import os
import subprocess
import sys
import time
import warnings
from contextlib import nullcontext
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd

import nmfcore

from ..record import RESULTS, Record
from .cases import CASES, Case
from .inputs import Inputs
from .table import markdown

PEERS = ("scikit-learn", "scipy", "pandas", "gensim", "tomotopy", "anchortopics")


def in_this_process(call, d: Inputs):
    """The result and the median seconds of up to 9 calls, after one that loads the code."""
    time.sleep(0.1)  # until the last call's BLAS threads have stopped spinning
    times = []
    while len(times) < 2 or (len(times) < 10 and sum(times[1:]) < 0.3):
        start = d.clock()
        result = call(d)
        times.append(d.clock() - start)
        if d.large and times[0] > 1:  # the small size has loaded the code, and a second call costs too much
            return result, times[0]
    return result, median(times[1:])


def in_new_process(case: Case, side: str, d: Inputs, **environment: str) -> float:
    if isinstance(call := getattr(case, side), str):
        command = [Path(sys.executable).with_name("nmfcore"), *(word.format(d=d) for word in call.split())]
    else:
        command = [sys.executable, "-m", f"{__package__}.cases", d.root, d.folder.name, case.name, side]
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{case.name} failed:\n{done.stderr}")
    return time.perf_counter() - start


def measure(case: Case, d: Inputs, first_calls: bool) -> dict:
    row = {"shape": shape(case, d), "peer": case.peer, "measure": case.quality and case.quality.__name__}
    is_command, sides = (
        isinstance(case.ours, str),
        {"": "ours", "peer_": "theirs"} if case.peer else {"": "ours"},
    )
    for prefix, side in sides.items():
        if is_command:
            row[f"{prefix}seconds"] = in_new_process(case, side, d)
            continue
        result, row[f"{prefix}seconds"] = in_this_process(getattr(case, side), d)
        if case.quality:
            row[f"{prefix}quality"] = float(case.quality(d, result))
    if first_calls and case.first_call and d.folder.name == case.sizes[0]:
        with TemporaryDirectory() as cache:
            cold = in_new_process(case, "ours", d, NUMBA_CACHE_DIR=cache)
            if any(Path(cache).rglob("*.nbi")):
                row["compiling"] = cold
            turns = [  # in turn, so that a slow spell of the machine hits both
                [in_new_process(case, side, d, NUMBA_CACHE_DIR=cache) for side in sides.values()]
                for _ in range(3)
            ]
        for prefix, times in zip(sides, zip(*turns, strict=True), strict=True):
            row[f"{prefix}first"] = median(times)
            if is_command:
                row[f"{prefix}seconds"] = median(times)
    return row


def shape(case: Case, d: Inputs) -> str:
    if not case.input:
        return ""
    value = getattr(d, case.input)
    value = getattr(value, "components_", value)
    return " × ".join(
        f"{n:,}" for n in ([len(value)] if isinstance(value, list | range) else value.shape[-2:])
    )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m experiments.wide", description=__doc__)
    parser.add_argument("cases", nargs="*", help="names to redo, such as coherence or 'factorize*'")
    parser.add_argument("--table", action="store_true", help="only print the recorded table")
    parser.add_argument("--full", type=Path, help="a folder from experiments.full_shape; else that row stays")
    parser.add_argument("--inputs", type=Path, help="keep the inputs in this folder, for later runs")
    parser.add_argument("--results", type=Path, default=RESULTS, help="the folder of wide.csv")
    parser.add_argument("--no-first-calls", action="store_true", help="skip the calls in new processes")
    options = parser.parse_args(arguments)
    chosen = [case for case in CASES if any(fnmatchcase(case.name, name) for name in options.cases or "*")]
    if unknown := [name for name in options.cases if not any(fnmatchcase(c.name, name) for c in chosen)]:
        parser.error(f"no case matches {unknown[0]!r}; there are: {'; '.join(case.name for case in CASES)}")
    chosen = [case for case in chosen if options.full or "full NYT" not in case.name]

    if not options.table:
        warnings.simplefilter("ignore")
        compileall.compile_dir(Path(nmfcore.__file__).parent, quiet=1)  # as pip did for the peers
        record = Record("wide", PEERS, folder=options.results)
        record.context["command"] = parser.prog
        with nullcontext(options.inputs) if options.inputs else TemporaryDirectory() as folder:
            Path(folder).mkdir(exist_ok=True)
            inputs = {size: Inputs(Path(folder), size == "large") for size in ("small", "large")}
            if options.full:
                Path(folder, "full").unlink(missing_ok=True)
                Path(folder, "full").symlink_to(options.full.resolve())
            for case in chosen:
                if not record.has(case=case.name):  # both sizes together, since the small one loads the code
                    first_calls = not options.no_first_calls
                    rows = [{"size": size} | measure(case, inputs[size], first_calls) for size in case.sizes]
                    record.extend(rows, case=case.name)
        record.publish(case=[case.name for case in chosen])
    print(markdown(pd.read_csv(options.results / "wide.csv"), [case.name for case in CASES]))


if __name__ == "__main__":
    main()
