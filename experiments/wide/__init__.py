"""Every public function and command, timed beside its fastest peer: `python -m experiments.wide`.

A first call is timed in a new process, which must load only what that call needs. So imports here are lazy.
"""

from importlib import import_module


class Lazy:
    """A module that is imported on first use."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str):
        return getattr(import_module(self._name), attribute)


nmfcore = Lazy("nmfcore")  # or a peer's first call would pay for our imports
