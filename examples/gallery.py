"""Redraws the pictures of docs/gallery.md."""

from pathlib import Path

import trussopt

HERE = Path(__file__).parent

if __name__ == "__main__":
    files = sorted(HERE.glob("*.toml"))
    for file, result in zip(files, trussopt.optimize_many(map(trussopt.load, files)), strict=True):
        print(result, end="\n\n")
        result.save(HERE.parent / "docs" / "images" / f"example-{file.stem}.svg")
