"""The sweep command: many problems, and one row for each."""

import csv
import io
import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from ..io.loading import read_source
from ..model import ProblemError
from ..model.writing import write_whole
from . import options
from .options import Effort, changes_of, require_safe
from .terminal import counting, print_rows, tell

Row = dict[str, Any]  # a result document, and under "variant" what sets its problem apart
_FAILURES_SHOWN = 5


def sweep(
    file: Annotated[Path, typer.Argument(metavar="PROBLEM", help="A family, or a problem that the table changes.")],
    table: Annotated[Path | None, typer.Argument(metavar="[TABLE]", help="A CSV file, one variant to a row.")] = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv table (sweep.csv), or .json with every result."),
    ] = None,
    designs: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save each row's result file here.")] = None,
    steps: Annotated[int, typer.Option(min=1, help="Values of each of a family's ranges, on a grid.")] = 5,
    samples: Annotated[int | None, typer.Option(min=1, help="Spread this many through the ranges instead.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    effort: options.EffortLevel = Effort.normal,
    time_limit: options.TimeLimit = None,
    proposers: options.Proposers = None,
) -> None:
    """Optimise many variants on all cores or a cluster. Run it again to resume."""
    from ..api.many import result_documents
    from ..io.variants import family_variants, table_variants
    from ..report import require_format

    source, outputs = read_source(file, changes_of(settings)), outputs or [Path("sweep.csv")]
    if not table and "parameters" not in source.document:
        raise ProblemError(f"{file}: has no parameters to sweep; add some, or name a CSV table of variants after it")
    variants = table_variants(source, table) if table else family_variants(source, steps, samples, seed)
    for output in outputs:
        require_format(output, (".csv", ".json"))
    journal = outputs[0].with_suffix(".journal")
    saved = [designs / f"row-{number}.json" for number in range(len(variants))] if designs else []
    if designs:
        designs.mkdir(exist_ok=True)
    require_safe([*outputs, journal, *saved], [*source.files, table or file])

    choices = {"seed": seed, "effort": effort.value, "time_limit": time_limit, "proposers": proposers or None}
    try:
        with counting("solving") as progress:
            found = result_documents([variant.problem for variant in variants], scheduler, journal, progress, **choices)
    except KeyboardInterrupt:
        tell(f"Stopped. Finished rows are in {journal}; run the same command to resume.")
        raise
    rows = [
        {"variant": variant.values} | (row if isinstance(row, dict) else {"status": row.status, "reason": row.reason})
        for variant, row in zip(variants, found, strict=True)
    ]
    for output in outputs:
        write_whole(output, _as_csv(rows) if output.suffix.lower() == ".csv" else json.dumps(rows))
    for path, row in zip(saved, rows, strict=False):
        write_whole(path, json.dumps(row))
    _conclude(rows, source.notes, [*outputs, *([designs] if designs else [])])


def _as_csv(rows: list[Row]) -> bytes:
    from ..report.schedule import inert

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["row", *map(inert, rows[0]["variant"]), "status", "weight", "joints", "members", "reason"])
    for number, row in enumerate(rows):
        members = row.get("members") or []
        counts = len({joint for ends in members for joint in ends}) or None, len(members) or None
        cells = number, *row["variant"].values(), row["status"], row.get("weight"), *counts, row["reason"]
        writer.writerow(inert(x) if isinstance(x, str) else f"{x:.12g}" if isinstance(x, float) else x for x in cells)
    return text.getvalue().encode("utf-8-sig")


def _conclude(rows: list[Row], notes: list[str], written: list[Path]) -> None:
    statuses = Counter(row["status"] for row in rows)
    failures = [
        (f"row {i}", f"{row['status']}: {row['reason']}") for i, row in enumerate(rows) if row["status"] != "ok"
    ]
    counted = ("problems", ", ".join(f"{count} {status}" for status, count in statuses.items()))
    wrote = [("wrote", str(path)) for path in written]
    print_rows([counted, *failures[:_FAILURES_SHOWN], *(("note", note) for note in notes), *wrote])
    raise typer.Exit(2 if statuses["error"] else int(bool(failures)))
