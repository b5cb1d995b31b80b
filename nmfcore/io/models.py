"""Saved topic models. docs/output.md defines the format; a file of version 1 must load for ever."""

import json
from importlib.metadata import version
from inspect import signature
from numbers import Integral
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import regex
from sklearn.utils.validation import check_is_fitted

from ..corpus import Tokenizer
from ..topics.model import TopicModel
from .decode import naming
from .output import staged

FORMAT, VERSION = "nmfcore topic model", 1
_WRITER = f"nmfcore {version('nmfcore')}"
_PARAMETERS = sorted(signature(TopicModel).parameters)
_FOLDING = {"normalization": "NFKC", "lowercase": True}  # what Tokenizer.fold does


def save_model(model: TopicModel, path: str | Path) -> None:
    """Write a fitted model, with its vocabulary and tokenizer settings, as a zip of JSON and NumPy arrays."""
    check_is_fitted(model, "components_")
    if model.tokenizer_ is not None and type(model.tokenizer_) is not Tokenizer:
        raise ValueError(
            "only a plain nmfcore.corpus.Tokenizer can be saved, since a model file holds no code"
        )
    names = getattr(model, "feature_names_in_", model.vocabulary_)
    seed = model.random_state if isinstance(model.random_state, Integral) else None
    header = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": _WRITER,
        "parameters": {name: getattr(model, name) for name in _PARAMETERS} | {"random_state": seed},
        "tokenizer": model.tokenizer_ and {"pattern": model.tokenizer_.pattern, **_FOLDING},
        "chosen": model.chosen_,
        "named_columns": hasattr(model, "feature_names_in_"),
        "vocabulary": None if names is None else list(map(str, names)),
    }
    text = json.dumps(header, default=lambda x: x.item() if isinstance(x, np.generic) else list(x))
    path = Path(path).expanduser()
    with staged(path.parent) as stage, ZipFile(stage / path.name, "w") as archive:
        with archive.open("model.json", "w") as file:
            file.write(text.encode())
        for name, dtype in ("components", "<f8"), ("anchors", "<i8"), ("shares", "<f8"), ("spectrum", "<f8"):
            if (array := getattr(model, f"{name}_")) is not None:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                    np.save(file, np.asarray(array, dtype), allow_pickle=False)


def load_model(path: str | Path) -> TopicModel:
    """Read a file from `save_model`, or the one in a folder from `nmfcore topics --out`. No code is run."""
    path = Path(path).expanduser()
    path = path / "model.npz" if path.is_dir() else path
    with naming(path), path.open("rb") as file:
        if file.read(2) != b"PK":
            raise ValueError("it is not a saved topic model")
        file.seek(0)
        with np.load(file, allow_pickle=False) as archive:
            header = json.loads(archive["model.json"]) if "model.json" in archive else None
            if not isinstance(header, dict) or header.get("format") != FORMAT:
                raise ValueError("it is not a saved topic model")
            if header.get("version") != VERSION:
                raise ValueError(
                    f"its format is version {header.get('version')}, not {VERSION}; upgrade nmfcore"
                )
            try:
                return _restored(header, archive)
            except (KeyError, TypeError, AttributeError, MemoryError, regex.error) as error:
                raise ValueError(f"the model is damaged ({type(error).__name__}: {error})") from error


def _restored(header: dict[str, Any], arrays: Any) -> TopicModel:
    model = TopicModel(**{key: value for key, value in header["parameters"].items() if key in _PARAMETERS})
    topics, anchors, shares = (arrays[name] for name in ("components", "anchors", "shares"))
    if topics.ndim != 2 or not (topics.min() >= 0 and np.allclose(topics.sum(axis=1), 1, atol=1e-4)):
        raise ValueError("the model is damaged: its topics are not distributions")
    (K, V), words, chosen = topics.shape, header["vocabulary"], header["chosen"]
    numbers = np.concatenate([anchors, *chosen])
    if not (
        anchors.shape == shares.shape == (K,)
        and len(chosen) <= K
        and numbers.dtype.kind == "i"
        and 0 <= numbers.min() <= numbers.max() < V
        and (words is None or np.shape(words) == (V,))
    ):
        raise ValueError(
            f"the model is damaged: its anchors, shares or words do not fit {K} topics of {V:,} words"
        )

    model.components_, model.anchors_, model.shares_, model.n_features_in_ = topics, anchors, shares, V
    model.chosen_, model.spectrum_ = chosen, arrays.get("spectrum")
    model.vocabulary_ = None if words is None else np.array(words, dtype=object)
    if header["named_columns"]:
        model.feature_names_in_ = model.vocabulary_
    model.tokenizer_ = None
    if settings := header["tokenizer"]:
        model.tokenizer_ = Tokenizer(regex.compile(settings["pattern"]).pattern)
    return model
