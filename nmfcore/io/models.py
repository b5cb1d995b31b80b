"""Saved topic models. docs/output.md defines the formats; a file of version 1 must load for ever."""

import json
import subprocess
import sys
from importlib.metadata import version
from inspect import signature
from numbers import Integral
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._engine.memory import require
from ..corpus import Tokenizer
from ..topics.model import TopicModel
from .decode import naming
from .output import staged

FORMAT, VERSIONS = "nmfcore topic model", (1, 2)
_WRITER = f"nmfcore {version('nmfcore')}"
_PARAMETERS = sorted(signature(TopicModel).parameters)
_FOLDING = {"normalization": "NFKC", "lowercase": True}  # what Tokenizer.fold does in every version
_ARRAYS = {"components": "<f8", "anchors": "<i8", "shares": "<f8", "spectrum": "<f8"}
_MOST_INFLATION = 100
_COMPILE_SECONDS = 10
_COMPILE = """
import contextlib, json, sys, regex
with contextlib.suppress(ImportError, ValueError):  # not every system can cap memory
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))
regex.compile(json.load(sys.stdin))
"""


def save_model(model: TopicModel, path: str | Path) -> None:
    """Write a fitted model, with its vocabulary and tokenizer settings, as a zip of JSON and NumPy arrays."""
    check_is_fitted(model, "components_")
    if model.tokenizer_ is not None and type(model.tokenizer_) is not Tokenizer:
        raise ValueError(
            "only a plain nmfcore.corpus.Tokenizer can be saved, since a model file holds no code"
        )
    names = model.vocabulary_
    seed = model.random_state if isinstance(model.random_state, Integral) else None
    tokenizer = model.tokenizer_ or Tokenizer()
    number = 1 if names is None else tokenizer.version  # the versions differ only in how they read text
    settings = None if tokenizer.pattern is None else {"pattern": tokenizer.pattern, **_FOLDING}
    header = {
        "format": FORMAT,
        "version": number,
        "written_by": _WRITER,
        "parameters": {name: getattr(model, name) for name in _PARAMETERS} | {"random_state": seed},
        "tokenizer": settings,
        "chosen": model.chosen_,
        "named_columns": hasattr(model, "feature_names_in_"),
        "vocabulary": None if names is None else list(map(str, names)),
    }
    text = json.dumps(header, default=lambda x: x.item() if isinstance(x, np.generic) else list(x))
    path = Path(path).expanduser()
    with staged(path.parent) as stage, ZipFile(stage / path.name, "w") as archive:
        with archive.open("model.json", "w") as file:
            file.write(text.encode())
        for name, dtype in _ARRAYS.items():
            if (array := getattr(model, f"{name}_")) is not None:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                    np.save(file, np.asarray(array, dtype), allow_pickle=False)


def load_model(path: str | Path) -> TopicModel:
    """Read a file from `save_model`, or the one in a folder from `nmfcore topics --out`. No code is run."""
    path = model_file(path)
    with naming(path), path.open("rb") as file:
        try:
            return _restored(*_unpacked(file, path.stat().st_size))
        except ValueError:
            raise
        except Exception as error:  # zipfile, JSON and NumPy raise a dozen kinds between them
            raise ValueError(f"the model is truncated or damaged ({error!r:.100})") from error


def model_file(path: str | Path) -> Path:
    path = Path(path).expanduser()
    return path / "model.npz" if path.is_dir() else path


def _unpacked(file: BinaryIO, size: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """The header and the arrays."""
    if file.read(2) != b"PK":
        raise ValueError("it is not a saved topic model")
    with ZipFile(file) as archive:
        members = {member.filename: member for member in archive.infolist()}
        if "model.json" not in members:
            raise ValueError("it is not a saved topic model")
        n_bytes = sum(member.file_size for member in members.values())
        methods = {member.compress_type for member in members.values()}
        if n_bytes > _MOST_INFLATION * max(size, 2**16) or methods - {ZIP_STORED, ZIP_DEFLATED}:
            raise ValueError(f"a model must be a plain zip of at most {_MOST_INFLATION} times its own size")
        require(n_bytes, "the model")
        header = json.loads(archive.open("model.json").read(n_bytes))
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise ValueError("it is not a saved topic model")
        if header.get("version") not in VERSIONS:
            raise ValueError(f"its format is version {header.get('version')!r:.20}; upgrade nmfcore")
        return header, {
            name: np.lib.format.read_array(archive.open(member)).astype(dtype, casting="safe", copy=False)
            for name, dtype in _ARRAYS.items()
            if (member := members.get(f"{name}.npy"))
        }


def _restored(header: dict[str, Any], arrays: dict[str, Any]) -> TopicModel:
    model = TopicModel(**{key: value for key, value in header["parameters"].items() if key in _PARAMETERS})
    topics, anchors, shares = (arrays[name] for name in ("components", "anchors", "shares"))
    if topics.ndim != 2 or not (topics.min() >= 0 and np.allclose(topics.sum(axis=1), 1, atol=1e-4)):
        raise ValueError("the model is damaged: its topics are not distributions")
    (K, V), words, chosen = topics.shape, header["vocabulary"], header["chosen"]
    if not (
        anchors.shape == shares.shape == (K,)
        and np.isfinite(shares).all()
        and isinstance(chosen, list)
        and len(chosen) <= K
        and all(type(j) is int and 0 <= j < V for group in [anchors.tolist(), *chosen] for j in group)
        and (words is None or (isinstance(words, list) and list(map(type, words)) == [str] * V))
    ):
        raise ValueError(
            f"the model is damaged: its anchors, shares or words do not fit {K} topics of {V:,} words"
        )

    model.components_, model.anchors_, model.shares_, model.n_features_in_ = topics, anchors, shares, V
    model.chosen_, model.spectrum_ = chosen, arrays.get("spectrum")
    model.vocabulary_ = None if words is None else np.array(words, dtype=object)
    if header["named_columns"] and words:
        model.feature_names_in_ = model.vocabulary_
    model.tokenizer_ = None
    if settings := header["tokenizer"]:
        model.tokenizer_ = _checked(Tokenizer(settings["pattern"], header["version"]))
    elif words and header["version"] == 1:
        model.tokenizer_ = Tokenizer(version=1)
    return model


def _checked(tokenizer: Tokenizer) -> Tokenizer:
    """Compiling a pattern can take any time and memory, and only another process can be stopped at it."""
    if not tokenizer.is_built_in:
        command, pattern = [sys.executable, "-P", "-c", _COMPILE], json.dumps(tokenizer.pattern).encode()
        try:
            subprocess.run(command, input=pattern, capture_output=True, timeout=_COMPILE_SECONDS, check=True)
        except subprocess.SubprocessError:
            raise ValueError(
                f"the model is damaged: its pattern {tokenizer.pattern!r:.80} does not compile "
                f"within 256 MB and {_COMPILE_SECONDS} s"
            ) from None
    return tokenizer
