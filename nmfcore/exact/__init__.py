"""Rational arithmetic: pseudo-inverses, polynomial systems, covers, gadgets and certified rank."""
