"""A file of finished rows, one JSON line each, from which an interrupted run resumes."""

import hashlib
import json
import os
from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import ProblemError
from ..file_formats.documents import AnyPath
from ..file_formats.writing import require_writable, write_whole

_HEADER = b'{"journal": "trussopt", "format": 1}\n'


def job_key(*parts: object) -> str:
    """A key that changes whenever any of a job's inputs does. They must be JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


class Journal:
    """Rows by key. Lines are only ever appended, so a kill can damage at most the last one."""

    def __init__(self, path: AnyPath) -> None:
        self._path = Path(path)
        require_writable(path)
        if not self._path.exists() or not self._path.stat().st_size:
            write_whole(path, _HEADER)

    def read(self) -> dict[str, Any]:
        rows, line = {}, _HEADER
        with self._path.open("rb") as file:
            if file.readline(100).removeprefix(BOM_UTF8).strip() != _HEADER.strip():  # as an editor or Git saves it
                raise ProblemError(f"{self._path}: is not a journal of this version of trussopt; choose another name")
            for line in file:
                try:
                    entry = json.loads(line)
                    rows[entry["key"]] = entry["row"]
                except (ValueError, KeyError, TypeError):
                    continue  # cut short by a kill, so its job runs again
        if not line.endswith(b"\n"):
            self._append(b"\n")
        return rows

    def add(self, rows: Mapping[str, Any]) -> None:
        self._append("".join(json.dumps({"key": key, "row": row}) + "\n" for key, row in rows.items()).encode())

    def _append(self, content: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
