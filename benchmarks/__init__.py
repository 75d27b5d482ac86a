"""trussopt beside its baselines: `python -m benchmarks [NAME]...`."""
