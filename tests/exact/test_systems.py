from fractions import Fraction

import numpy as np
import pytest

from nmfcore.exact import systems
from nmfcore.exact.examples import S4, ledm
from nmfcore.exact.gadgets import shrunken_square, variable_gadget
from nmfcore.exact.nesting import matrix_to_nesting
from nmfcore.exact.polygons import smallest_polygon
from nmfcore.exact.rational import det, exact, inverse, is_factorization

TABLE = {
    "S4": (S4, "unsat"),
    "V": (variable_gadget().nesting.matrix, "sat"),
    "Sq(2/5)": (shrunken_square("2/5").matrix, "sat"),
    "Sq(1/2)": (shrunken_square("1/2").matrix, "unsat"),
    "LEDM4": (ledm(4), "unsat"),
    "LEDM6": (ledm(6), "unsat"),
    "rank 2": (np.array([[1, 2, 3], [2, 1, 3], [0, 0, 0]]) @ np.diag([1, 2, 1]), "sat"),
    "rank 1": (np.array([[1, 2], [2, 4]]), "sat"),
}
BUILDERS = {
    "entries": lambda M: systems.cohen_rothblum_system(M, np.linalg.matrix_rank(M.astype(float))),
    "basis": systems.basis_system,
    "simplex": systems.simplex_system,
}
EASY = {
    "entries": ["S4", "V", "rank 1", "rank 2"],
    "basis": ["S4", "rank 1", "rank 2"],
    "simplex": list(TABLE),
}


@pytest.mark.parametrize(("form", "name"), [(form, name) for form in EASY for name in EASY[form]])
def test_easy_systems_are_decided(form, name):
    M, truth = TABLE[name]
    decision = systems.decide(BUILDERS[form](M), time_limit=120)
    assert decision.verdict == truth
    assert truth == "unsat" or is_factorization(M, decision.A, decision.W)


@pytest.mark.parametrize("form", BUILDERS)
@pytest.mark.parametrize("name", ["V", "Sq(2/5)", "Sq(1/2)", "LEDM4", "LEDM6"])
def test_given_a_triangle_every_system_says_whether_it_is_nested(form, name):
    """z3 stalls on the larger systems of these matrices, but not once A is fixed."""
    M, truth = TABLE[name]
    nesting = matrix_to_nesting(M)
    triangle = smallest_polygon(nesting)[:, :3]
    triangle = triangle / triangle[-1]
    centre = triangle.sum(axis=1, keepdims=True) / 3
    # The second triangle is inside P_out but misses P_in; the third holds P_in but leaves P_out.
    inward, outward = (centre + (triangle - centre) * step for step in (Fraction(1, 100), 1000))
    for vertices, verdict in [(triangle, truth), (inward, "unsat"), (outward, "unsat")]:
        system = BUILDERS[form](M)
        for unknown, value in zip(system.A.flat, (nesting.walls @ vertices).flat, strict=True):
            system.constraints.append(unknown == value)
        assert systems.decide(system, time_limit=120).verdict == verdict


def test_numbers_of_unknowns():
    assert [len(build(ledm(7)[:5]).unknowns) for build in BUILDERS.values()] == [36, 18, 6]


def test_running_out_of_time_is_not_a_verdict():
    decision = systems.decide(systems.cohen_rothblum_system(ledm(12), 6), time_limit=0.05)
    assert (decision.verdict, decision.A) == ("unknown", None)


def test_an_irrational_solution_gives_no_factors():
    system = systems.cohen_rothblum_system([[2]], 1)
    system.constraints.append(system.A[0, 0] == system.W[0, 0])
    decision = systems.decide(system)
    assert (decision.verdict, decision.A) == ("sat", None)


@pytest.mark.parametrize("r", [1, 2, 3, 4])
def test_cramers_rule(r):
    R = exact(np.random.default_rng(r).integers(1, 50, (r, r)))
    assert np.array_equal(systems.adjugate(R) / det(R), inverse(R))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: systems.cohen_rothblum_system(np.ones((50, 50)), 3), "5000"),
        (lambda: systems.basis_system(np.ones((5000, 5000))), "5000"),
        (lambda: systems.simplex_system(np.ones((5000, 5000))), "5000"),
        (lambda: systems.cohen_rothblum_system(S4, 0), "at least 1"),
        (lambda: systems.simplex_system(np.eye(6)), "rank 5"),
        (lambda: systems.adjugate(np.eye(12)), "7 rows"),
        (lambda: systems.basis_system(-S4), "negative"),
        (lambda: systems.decide(systems.basis_system(S4), time_limit=0), "time_limit"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
