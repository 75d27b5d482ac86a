"""SymPy model → specialise → differentiate → emit → cache.

Nothing is imported here: the solvers need only `jit` and `formulas`, and should not pay for loading SymPy.
"""
