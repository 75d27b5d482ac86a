"""The loop, the proposer protocol, and the topology search."""
