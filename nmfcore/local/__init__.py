"""Local search: alternating minimization of the distance between M and A W."""
