"""Generators run in processes of their own, since a SAT solver or a compiler cannot be told to stop."""

import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Thread
from time import monotonic
from typing import Any

_LONGEST_WAIT = 1e6  # seconds; more overflows some platforms' timers


def race(
    jobs: list[Callable[..., Iterator[Any]]], arguments: tuple[Any, ...], deadline: float
) -> Iterator[Any]:
    """What each `job(*arguments)` yields, as it comes. Closing this, or the deadline, kills the workers."""
    if (seconds := min(deadline - monotonic(), _LONGEST_WAIT)) <= 0:
        return
    # Unlike multiprocessing, this neither forks a threaded process nor runs the caller's script again.
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({seconds})"]
    path = os.pathsep.join([*filter(None, map(str, sys.path)), str(Path(__file__).parents[3])])
    environment = {**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    inbox: SimpleQueue[Any] = SimpleQueue()
    running = []
    with TemporaryFile() as log:
        try:
            for job in jobs:
                pipe = subprocess.PIPE
                running.append(
                    subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=environment)
                )
                Thread(target=_relay, args=(running[-1], (job, arguments), inbox), daemon=True).start()
            while running and (seconds := deadline - monotonic()) > 0:
                try:
                    message = inbox.get(timeout=min(seconds, _LONGEST_WAIT))
                except Empty:
                    return
                if not isinstance(message, subprocess.Popen):
                    yield message
                    continue
                running.remove(message)
                if message.returncode > 0:  # one that the system killed has merely proved nothing
                    log.seek(0)
                    raise RuntimeError(f"a worker failed:\n{log.read().decode(errors='replace')}")
        finally:
            for worker in running:
                worker.kill()
                worker.wait()


def _relay(worker: Any, request: Any, inbox: SimpleQueue[Any]) -> None:
    """Send a worker its job, pass on what it finds, and last of all the finished worker itself."""
    with suppress(OSError, EOFError, pickle.UnpicklingError), worker:
        pickle.dump(request, worker.stdin)
        worker.stdin.close()
        while True:
            inbox.put(pickle.load(worker.stdout))
    inbox.put(worker)


def serve(seconds: float) -> None:
    faulthandler.dump_traceback_later(seconds + 5, exit=True)  # in case the parent dies without killing us
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a solver prints stays out of the results
    job, arguments = pickle.load(sys.stdin.buffer)
    for found in job(*arguments):
        pickle.dump(found, results)
        results.flush()
