"""A module for each kind of connection, with its limits, its details and its cost.

`slotted` and `bolted` are the kinds with a plate. Each has a `plate_weight`, a `plate_cost` and a `lap`.
"""
