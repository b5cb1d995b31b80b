"""A simplex method for the ℓ1 distance to the hull of a few points: microseconds, where a solver's set-up
alone takes milliseconds. Its answers are feasible whatever happens, so callers can use them as proofs."""

import numpy as np

from .._engine.arrays import Floats
from .._engine.kernels import compiled

_NEVER = 1e100  # infinity, which fastmath forbids


@compiled(fastmath=True, error_model="numpy")
def closest_mixture(offsets: Floats, enough: float, weights: Floats, normal: Floats) -> float:
    """Minimize ||weights @ offsets||_1 over convex weights, stopping once it is below `enough`.

    Returns that norm, and fills in `weights` and the dual solution `normal`, whose entries lie in [-1, 1].
    Variables 0..n-1 are the residual's coordinates, and n + k is weight k. Row 0 of the tableau holds the
    basic variables, and row c their rates of change with nonbasic variable c.
    """
    size, n = offsets.shape
    tableau, basic, nonbasic = np.empty((size, n + 1)), np.empty(n + 1, np.intp), np.empty(size, np.intp)
    signs, steps, kinks, slopes = np.empty(n + 1), np.empty(n + 1), np.empty(n + 1), np.empty(size)
    for c in range(size):
        for i in range(n):
            jitter = 1e-13 / n * (1 + i * 0.618034 % 1) if c == 0 else 0.0  # no ties, so no cycles
            tableau[c, i] = offsets[c, i] - offsets[0, i] if c else offsets[0, i] + jitter
        tableau[c, n], nonbasic[c] = -1.0 if c else 1.0, n + c
    for i in range(n + 1):
        basic[i] = i

    for _ in range(50 * size):
        for i in range(n + 1):
            signs[i] = 0.0 if basic[i] >= n else 1.0 if tableau[0, i] >= 0 else -1.0
        enter, steepest, descent = 0, 0.0, 0.0
        for c in range(size):
            slope, length = 0.0, 1e-30 if nonbasic[c] >= n else 1.0
            for i in range(n + 1):
                rate = signs[i] * tableau[c, i]
                slope, length = slope + rate, length + rate * rate
            slopes[c] = slope
            gain = -slope - 1e-14 if nonbasic[c] >= n else abs(slope) - 1 - 1e-12
            if c and gain > 0 and gain * gain > steepest * length:
                enter, steepest, descent = c, gain * gain / length, gain
        if enter == 0 or slopes[0] < enough:
            break

        # Along the edge the norm has a kink where a coordinate changes sign, and a wall where a
        # weight reaches zero. We pass kinks for as long as it falls: a weighted median.
        for i in range(n + 1):
            rate = tableau[enter, i] if slopes[enter] < 0 else -tableau[enter, i]
            meets = rate * signs[i] < 0 if basic[i] < n else rate < -1e-12
            steps[i] = abs(tableau[0, i] / rate) if meets else _NEVER
            kinks[i] = 2 * abs(rate) if basic[i] < n else _NEVER
        leave, low, high = -1, -1.0, _NEVER
        for i in range(n + 1):
            if low < steps[i] < high:
                rise = 0.0
                for j in range(n + 1):
                    rise += kinks[j] if steps[j] <= steps[i] else 0.0
                if rise >= descent:
                    leave, high = i, steps[i]
                else:
                    low = steps[i]
        if leave < 0:
            break

        inverse = 1 / tableau[enter, leave]
        for i in range(n + 1):
            steps[i] = tableau[enter, i] * inverse
        for c in range(size):
            factor = tableau[c, leave]
            for i in range(n + 1):
                tableau[c, i] = steps[i] if c == enter else tableau[c, i] - factor * steps[i]
            tableau[c, leave] = inverse if c == enter else -factor * inverse
        basic[leave], nonbasic[enter] = nonbasic[enter], basic[leave]

    total = 0.0
    for c in range(size):
        weights[c] = 0.0
        if nonbasic[c] < n:
            normal[nonbasic[c]] = min(1.0, max(-1.0, -slopes[c]))
    for i in range(n + 1):
        steps[i] = 0.0
        if basic[i] < n:
            normal[basic[i]] = signs[i]
        elif tableau[0, i] > 0:
            weights[basic[i] - n] = tableau[0, i]
            total += tableau[0, i]
    for c in range(size):  # measured on the data, so that the tableau's rounding cannot mislead
        weights[c] /= total
        for i in range(n):
            steps[i] += weights[c] * offsets[c, i]
    distance = 0.0
    for i in range(n):
        distance += abs(steps[i])
    return distance


def l1_weights(points: Floats, vertices: Floats) -> Floats:
    """For each row of `points`, the convex combination of `vertices` that is nearest in ℓ1."""
    weights, normal = np.empty((len(points), len(vertices))), np.empty(points.shape[1])
    for x, row in zip(points, weights, strict=True):
        closest_mixture(vertices - x, 1e-12, row, normal)
    return weights
