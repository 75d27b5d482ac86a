"""Finds the topology of a free pin-jointed truss, by a walk among its neighbours.

Like a strip's pass, a walk only estimates each truss's price from tables. The polish has the last word.
"""
