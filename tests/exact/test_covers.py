import pytest

from nmfcore.exact.covers import cross_polytope, minimum_cover, vertex_simplices


@pytest.mark.parametrize(("k", "n_simplices", "fewest"), [(2, 4, 2), (3, 12, 4), (4, 32, 8), (5, 80, 16)])
def test_half_as_many_simplices_as_facets(k, n_simplices, fewest):
    simplices = vertex_simplices(k)
    cover = minimum_cover(simplices)
    assert cross_polytope(k).matrix.shape == (2**k, 2 * k)
    assert (len(simplices), len(cover)) == (n_simplices, fewest)
    assert set().union(*(simplices[simplex] for simplex in cover)) == set(range(2**k))


def test_the_cover_is_smallest_where_greed_is_not():
    assert minimum_cover({"big": {1, 2, 4, 5}, "left": {1, 2, 3}, "right": {4, 5, 6}}) == ["left", "right"]
    assert minimum_cover({}) == []


@pytest.mark.parametrize("k", [0, 8])
def test_refusal(k):
    with pytest.raises(ValueError, match=r"1\.\.7"):
        vertex_simplices(k)
