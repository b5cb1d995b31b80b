"""What z3 decides in a second about rank+ = rank, for six small matrices in three formulations."""

from time import perf_counter

from nmfcore.exact.examples import S4, cube, ledm
from nmfcore.exact.gadgets import shrunken_square, variable_gadget
from nmfcore.exact.rational import rank
from nmfcore.exact.systems import basis_system, cohen_rothblum_system, decide, simplex_system

from .record import Record

TIME_LIMIT = 1
MATRICES = {
    "S4": S4,
    "Vavasis' gadget": variable_gadget().nesting.matrix,
    "Sq(2/5)": shrunken_square("2/5").matrix,
    "Sq(1/2)": shrunken_square("1/2").matrix,
    "(i − j)², 6 × 6": ledm(6),
    "cube, rank 4": cube(),
}
SYSTEMS = {
    "mr + nr": lambda M: cohen_rothblum_system(M, rank(M)),
    "2r²": basis_system,
    "r(r − 1)": simplex_system,
}


def main() -> None:
    record = Record("verdicts", ("z3-solver",))
    for name, M in MATRICES.items():
        for unknowns, build in SYSTEMS.items():
            if not record.has(matrix=name, unknowns=unknowns):
                system, start = build(M), perf_counter()
                verdict = decide(system, time_limit=TIME_LIMIT).verdict
                seconds = round(perf_counter() - start, 2)
                record.add(matrix=name, unknowns=unknowns, verdict=verdict, seconds=seconds, limit=TIME_LIMIT)
    record.publish()


if __name__ == "__main__":
    main()
