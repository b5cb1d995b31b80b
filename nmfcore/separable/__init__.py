"""Separable NMF: the rows of M are points, and the anchors are the vertices of their hull."""
