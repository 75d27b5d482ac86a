"""Runs the named benchmarks, or all of them. A benchmark is a module or package here with a `main(quick)`."""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

NAMES = [
    module.name[6:] for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[:6] == "bench_"
]

parser = argparse.ArgumentParser(
    "python -m benchmarks", description="Time trussopt beside its baselines, on idle cores."
)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; all by default")
parser.add_argument("--quick", action="store_true", help="fewer and smaller problems")

if __name__ == "__main__":
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark is named {', '.join(unknown)}")
    for name in arguments.names or NAMES:
        print(f"\n## {name}\n")
        import_module(f"benchmarks.bench_{name}").main(arguments.quick)
