"""How each method of `separable_nmf` chooses its anchors, and the rows of W that stand for them."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._engine.arrays import Floats, Indices
from .cone import cone_fit, cone_residuals, corner_heights, is_clear_cut
from .descendants import smoothed_spa, snpa
from .exchange import denoise, exchange
from .greedy import farthest_points
from .loners import COPY_RADIUS, find_robust_loners, hull_vertices, ignored_radius, one_per_group
from .outliers import outliers
from .rows import squared_lengths
from .simplex import l1_weights

Search = Callable[[Floats, int], Indices]  # from points and r to the indices of up to r anchors

_LOW_CORNER = 0.04  # of the hull's width: a corner that stands out less could be noise


class Choice(NamedTuple):
    anchors: Indices
    rays: Floats  # the rows of W, each on the scale of its normalized anchor
    exact: bool = False  # the rows fit so well that nothing else need be tried


@dataclass(frozen=True, eq=False)
class Rows:
    """The nonzero rows of M, as `points` = raw / norms and as they came."""

    points: Floats
    raw: Floats
    norms: Floats
    normalize: bool | None

    @property
    def views(self) -> list[Floats]:
        """Where to look for anchors."""
        return (
            [self.points, self.raw]
            if self.normalize is None
            else [self.points if self.normalize else self.raw]
        )

    @property
    def judged(self) -> Floats:
        """Where to measure the fit."""
        return self.views[-1]

    def best(self, choices: list[Choice]) -> Choice:
        """The choice with the most anchors, and among those the least squared error."""
        most = max(len(choice.anchors) for choice in choices)
        full = [choice for choice in choices if len(choice.anchors) == most]
        return min(full, key=lambda c: cone_fit(self.judged, c.rays)[1].sum()) if len(full) > 1 else full[0]


def by_search(rows: Rows, r: int, search: Search) -> Choice:
    """The better of a search's answers among normalized and among raw rows."""
    return rows.best(_answers(rows, r, search))


def by_smoothing(rows: Rows, r: int, p: int | None) -> Choice:
    """Smoothed SPA. Unless `p` is given, exact data is left to SPA, since a median would only blur it."""
    if p is None and (plain := _answers(rows, r, farthest_points)[0]).exact:
        return plain
    choices = []
    for view in rows.views:
        anchors, vertices = smoothed_spa(view, r, p or max(1, len(view) // (20 * r)))
        choices.append(
            Choice(anchors, vertices / (1 if view is rows.points else rows.norms[anchors] + 1e-300))
        )
    return rows.best(choices)


def by_exchange(rows: Rows, r: int) -> Choice:
    """The default: greedy anchors, improved by exchanges, and chosen again if outliers took their places."""
    choice = _exchanged(rows, r)
    if choice.exact:
        return choice
    odd, n_dimensions = outliers(rows.judged, r)
    # An odd row may be the only one of its material, so it keeps a place that the others do not need.
    odd[choice.anchors[odd[choice.anchors]][: r - n_dimensions]] = False
    if not odd[choice.anchors].any():
        return choice
    choice = _exchanged(Rows(rows.points[~odd], rows.raw[~odd], rows.norms[~odd], rows.normalize), r)
    return choice._replace(anchors=np.flatnonzero(~odd)[choice.anchors])


def by_loners(points: Floats, r: int | None, rounding: float, *, doubt: bool) -> Indices:
    """One row for each vertex. With `doubt`, vertices that noise could have made are refused."""
    radius, (m, n) = COPY_RADIUS * rounding, points.shape
    # Noise makes a vertex of almost every row, which a sample already shows.
    for sample in [points[:: m // 1000], points] if m >= 4000 else [points]:
        anchors = one_per_group(sample, hull_vertices(sample, rounding), 2 * radius)
        if noisy := len(anchors) > max(len(sample) / 2, min(n, len(sample) - 1), 20, r or 0):
            break
    few = np.sort(farthest_points(points, 256, tol=1e-5))  # numbers saved to six digits are exact enough
    if len(anchors) > min(2 * len(few), m - 1) >= len(few) and is_clear_cut(points, few, margin=1000):
        return few
    if noisy:
        raise ValueError(
            f"M does not look exactly separable: {len(anchors)} of {len(sample)} rows tested are loners. "
            "For noisy data, give r and use the default method"
        )
    if np.abs(cone_residuals(points, points[anchors], polish=True)).sum(axis=1).max() > 100 * radius:
        raise ValueError("the loners of M do not explain its other rows: its vertices are too flat to tell")
    if doubt and _could_be_noise(points, anchors):
        raise ValueError(
            f"M has {len(anchors)} loners, but some stand out so little that noise could have made them. "
            "For noisy data, give r; for exact data, pass method='loners'"
        )
    if r is None and len(anchors) == m > 1:
        warnings.warn("every row of M is its own anchor; if M is noisy, give r", stacklevel=3)
    return anchors


def by_robust_loners(points: Floats, eps: float, alpha: float) -> tuple[Indices, Floats]:
    """Rohban's recovery: a row from each group of robust loners, and the ℓ1-nearest mixtures of those."""
    d = max(ignored_radius(eps, alpha), 1e-7) if alpha > 0 else np.inf
    anchors = one_per_group(points, find_robust_loners(points, eps, alpha), 2 * (d + eps))
    if len(anchors) == 0:
        raise ValueError(f"M has no robust loners at eps={eps:.3g}, alpha={alpha:.3g}")
    weights = l1_weights(points, points[anchors])
    if (worst := np.abs(points - weights @ points[anchors]).sum(axis=1).max()) > d + 2 * eps:
        raise ValueError(
            f"a row is {worst:.3g} from the robust loners' hull, past the bound {d + 2 * eps:.3g}: "
            "eps is too large for the guarantee, or eps and alpha do not describe M"
        )
    return anchors, weights


def _answers(rows: Rows, r: int, search: Search) -> list[Choice]:
    """What a search finds in each view, or only its answer that fits exactly."""
    choices = []
    for view in rows.views:
        anchors = search(view, r)
        if is_clear_cut(rows.points, anchors):
            return [Choice(anchors, rows.points[anchors], exact=True)]
        choices.append(Choice(anchors, rows.points[anchors]))
    return choices


def _exchanged(rows: Rows, r: int) -> Choice:
    answers = _answers(rows, r, _spa_or_snpa)
    starts = [answer for answer in answers if len(answer.anchors) == r and not answer.exact]
    if not starts:
        return rows.best(answers)
    improved = [
        exchange(rows.judged, start.anchors) for start in (starts if r <= 12 else [rows.best(starts)])
    ]
    anchors, rays, _ = rows.best(starts + [Choice(better, rows.points[better]) for better in improved])
    return rows.best([Choice(anchors, np.maximum(W, 0)) for W in (rays, denoise(rows.judged, rays))])


def _spa_or_snpa(points: Floats, r: int) -> Indices:
    anchors = farthest_points(points, r)
    return anchors if len(anchors) == r else snpa(points, r)  # SPA stops at the rank


def _could_be_noise(points: Floats, anchors: Indices) -> bool:
    """Whether any matrix of this shape would fit as well, and some corner is low too.

    Noise gives M full rank. Loners that are fewer than the rows and leave a dimension empty rule it out.
    """
    vertices = points[anchors]
    n_columns = np.unique(vertices[:, vertices.any(axis=0)], axis=1).shape[1]
    fills_space = len(anchors) > n_columns == len(farthest_points(vertices, n_columns))
    if not (fills_space or len(anchors) == len(points)):
        return False
    width = 2 * np.sqrt(squared_lengths(vertices - vertices.mean(axis=0)).max())
    return any(height < _LOW_CORNER * width for height in corner_heights(vertices))
