"""The local optimum of one topology: one optimiser for its shape, one for its listed sections, and one table of moves.

They know a truss only as a `Model`, so they serve those with chords and pin-jointed ones alike.
"""
