"""Notebook 09's experiment on UCI's whole New York Times corpus, or on any local file of counts.

    uv run python -m experiments.nyt_full [PATH] [--words 30000] [--mallet] [--sweeps 200]

With no PATH it downloads the corpus (234 MB) once, and checks it. It resumes if interrupted.
"""

from argparse import ArgumentParser
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
import pooch

import nmfcore
from nmfcore.topics.methods import METHODS, Fit, fit_methods
from nmfcore.topics.real_text import prune_and_split

from . import peers
from .nyt_hybrid import record_chains
from .nyt_real import record_methods
from .record import RESULTS, peak_gb

URL = "https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/"
COUNTS, VOCABULARY = "docword.nytimes.txt.gz", "vocab.nytimes.txt"
# As other projects that download the file report it. We know of no checksum for the vocabulary.
SHA256 = "6fc63144a5834ddcc255313625a235a85440bf5b702d06a6c676f749262e43b7"


def download(url: str, sha256: str, cache: Path) -> Path:
    """The path of the counts, with the vocabulary beside them. Only whole, checked files enter the cache."""
    for name, checksum in [(COUNTS, sha256), (VOCABULARY, None)]:
        source = f"{url.rstrip('/')}/{name}"
        try:
            pooch.retrieve(source, checksum, name, cache, progressbar=True)
        except OSError as error:
            raise ValueError(
                f"could not download {source}; try again, or give a local file. {error}"
            ) from error
    return cache / COUNTS


def mallet_fit(train, K, stored: Path) -> Fit:
    """MALLET takes hours, so its topics are kept for a resumed run."""
    if not stored.exists():
        topics, seconds = peers.mallet(train.astype(np.int32), K, 0)
        np.savez_compressed(draft := stored.with_suffix(".part.npz"), topics=topics, seconds=seconds)
        draft.replace(stored)
    with np.load(stored) as run:
        return Fit("MALLET", run["topics"], None, {"seconds": float(run["seconds"])})


def run(options) -> None:
    if options.mallet:
        peers.mallet_command("")  # fail now, not after the download
    corpus = nmfcore.read_corpus(options.path or download(options.url, options.sha256, options.cache))
    print(corpus.summary(), flush=True)
    n_test = min(4000, corpus.counts.shape[0] // 5)
    train, test, vocabulary = prune_and_split(corpus, options.words, n_test)
    del corpus

    # The name tells runs apart, so that none resumes with the rows of another corpus or reference.
    K, fingerprint = options.topics, crc32(train.indices, crc32(train.data, options.mallet))
    name = f"nyt_full_{len(vocabulary)}_{K}_{fingerprint:08x}"
    options.out.mkdir(parents=True, exist_ok=True)
    if options.mallet:
        reference = mallet_fit(train, K, options.out / f"{name}.npz")
    else:
        peers.load_kernels(["nmfcore"])
        reference = next(fit_methods(train, K, ["nmfcore"]))
    methods = list(dict.fromkeys([reference.method, *options.methods]))
    record_methods(name, methods, [0], reference, train, test, vocabulary, folder=options.out)
    if options.sweeps:
        record_chains(f"{name}_hybrid", [options.sweeps], K, train, test, folder=options.out)

    columns = ["method", "seconds", "held_out", "gap", "gap_low", "gap_high", "npmi", "unique_words"]
    print(pd.read_csv(options.out / f"{name}.csv")[columns].round(3).to_string(index=False))
    print(f"Peak memory {peak_gb():.1f} GB. The tables are {options.out / name}*.csv")


def main(arguments=None) -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("path", nargs="?", type=Path, help="a local file or folder of counts, with its vocabulary")
    add("--words", type=int, default=15_000, help="words to keep: Ge has 15000 (default), Moitra 30000")
    add("--topics", type=int, default=100, help="default 100")
    add("--methods", nargs="+", choices=METHODS, default=METHODS, help="default all")
    add("--mallet", action="store_true", help="compare with MALLET, which takes hours, and not with nmfcore")
    add("--sweeps", type=int, default=0, help="also run Gibbs for this long, from RecoverKL and at random")
    add("--out", type=Path, default=RESULTS, help="folder for the tables; default data/results")
    add("--url", default=URL, help="folder to download from; default UCI's")
    add("--sha256", default=SHA256, help="checksum of the downloaded counts")
    add("--cache", type=Path, default=pooch.os_cache("nmfcore"), help="folder for the download")
    options = parser.parse_args(arguments)
    if not 2 <= options.topics <= options.words or options.sweeps < 0:
        parser.error("--topics must be from 2 to --words, and --sweeps must not be negative")
    try:
        run(options)
    except (ValueError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
