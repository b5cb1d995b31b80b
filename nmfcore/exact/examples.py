"""Matrices with a story: small cases where rank and nonnegative rank differ, and slack matrices.

Integer matrices have an integer dtype, so the exact algorithms take them as they are. Those with
irrational entries are floats whose zeros are exactly 0.
"""

from functools import reduce
from itertools import permutations, product

import numpy as np
from numpy.typing import ArrayLike

GOLDEN = (1 + 5**0.5) / 2


def _circulant(first_row: ArrayLike) -> np.ndarray:
    row = np.asarray(first_row)
    return np.array([np.roll(row, shift) for shift in range(len(row))])


S4 = _circulant([1, 1, 0, 0])  # the square's slack matrix: rank 3, rank+ 4
H6 = _circulant([0, 0, 1, 2, 2, 1])  # the regular hexagon's: rank 3, rank+ 5
S4.flags.writeable = H6.flags.writeable = False


def ledm(n: int) -> np.ndarray:
    """Squared distances (i - j)² between n points on a line. The rank is 3, and rank+ grows with n."""
    return np.subtract.outer(np.arange(n), np.arange(n)) ** 2


def udisj(n: int) -> np.ndarray:
    """A unique-disjointness matrix on the subsets of n things, which index it as bit masks.

    An entry is positive if two subsets are disjoint, and 0 if they share exactly one element.
    """
    one, two = [[1, 1], [1, 0]], [[3, 1, 1, 1], [1, 0, 1, 0], [1, 1, 0, 0], [1, 0, 0, 1]]
    return reduce(np.kron, [two] * (n // 2) + [one] * (n % 2), np.ones((1, 1), int))


def slack_matrix(normals: ArrayLike, vertices: ArrayLike) -> np.ndarray:
    """Facets × vertices: how far each vertex is from each facet, given the facets' outer normals."""
    heights = np.asarray(normals) @ np.asarray(vertices).T
    slack = heights.max(axis=1, keepdims=True) - heights
    if slack.dtype.kind == "f":
        slack[slack < 1e-12 * slack.max(axis=1, keepdims=True)] = 0
    return slack


def regular_polygon(n: int) -> tuple[np.ndarray, np.ndarray]:
    """The unit normals and the vertices, each n × 2. Edge i joins vertices i and i + 1."""
    angles = np.pi / n * np.arange(2 * n)
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    return points[1::2], points[::2]


def ngon(n: int) -> np.ndarray:
    """The slack matrix of the regular n-gon, in floats."""
    return slack_matrix(*regular_polygon(n))


def _signed(*points: tuple[float, ...]) -> np.ndarray:
    signs = np.array(list(product([1, -1], repeat=len(points[0]))))
    return np.unique(np.concatenate([signs * point for point in points]), axis=0)


def _cyclic(x: float, y: float, z: float) -> np.ndarray:
    return _signed((x, y, z), (y, z, x), (z, x, y))


def _dodecahedron_and_icosahedron() -> tuple[np.ndarray, np.ndarray]:
    return np.vstack([_signed((1, 1, 1)), _cyclic(0, 1 / GOLDEN, GOLDEN)]), _cyclic(0, GOLDEN, 1)


def cube() -> np.ndarray:
    """The cube's slack matrix: 6 × 8 integers, rank 4."""
    return slack_matrix(_cyclic(1, 0, 0), _signed((1, 1, 1)))


def dodecahedron() -> np.ndarray:
    """The dodecahedron's slack matrix: 12 × 20 floats, rank 4."""
    vertices, normals = _dodecahedron_and_icosahedron()
    return slack_matrix(normals, vertices)


def icosidodecahedron() -> np.ndarray:
    """The icosidodecahedron's slack matrix: 32 × 30 floats, rank 4."""
    vertices = np.vstack([_cyclic(0, 0, 2 * GOLDEN), _cyclic(1, GOLDEN, GOLDEN**2)])
    return slack_matrix(np.vstack(_dodecahedron_and_icosahedron()), vertices)


def cell24() -> np.ndarray:
    """The 24-cell's slack matrix: 24 × 24 integers, rank 5."""
    normals = _signed((1, 1, 1, 1), *permutations((2, 0, 0, 0)))
    return slack_matrix(normals, _signed(*permutations((1, 1, 0, 0))))


def disguise(M: ArrayLike, seed: int = 0, *, largest: int = 1000) -> np.ndarray:
    """Shuffle the rows and columns, and multiply each by an integer up to `largest`. Rank+ stays the same."""
    rng = np.random.default_rng(seed)
    M = rng.permutation(rng.permutation(np.asarray(M), axis=0), axis=1)
    m, n = M.shape
    return rng.integers(1, largest + 1, (m, 1)) * M * rng.integers(1, largest + 1, n)
