"""The per-user disk cache. It can only save time: an entry that is damaged, missing or unwritable is a miss."""

import contextlib
import hashlib
import os
import re
import uuid
from functools import cache
from pathlib import Path

import platformdirs

_RELATIVE_IMPORT = re.compile(rb"^from (\.+)([\w.]*) import (\w*)", re.MULTILINE)
_DIGEST_SIZE = 32


def folder() -> Path:
    return Path(os.environ.get("TRUSSOPT_CACHE") or platformdirs.user_cache_dir("trussopt"))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def source_of(path: str) -> tuple[bytes, list[str]]:
    """A module's hash, and the modules of this package that it imports."""
    text = Path(path).read_bytes()
    imported = [
        Path(path).parents[len(dots) - 1].joinpath(*(name or first).decode().split(".")).with_suffix(".py")
        for dots, name, first in _RELATIVE_IMPORT.findall(text)
    ]
    return hashlib.sha256(text).digest(), [str(module) for module in imported if module.is_file()]


@cache
def fingerprint(module: str) -> str:
    """A hash of a source file and all the modules that it imports, so that editing a callee renews its callers."""
    hashes: dict[str, bytes] = {}
    pending = [module]
    while pending:
        if (path := pending.pop()) not in hashes:
            hashes[path], imported = source_of(path)
            pending += imported
    return hashlib.sha256(b"".join(hashes.values())).hexdigest()


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def read(key: str) -> bytes | None:
    try:
        stored = (folder() / key).read_bytes()
    except OSError:
        return None
    content = stored[_DIGEST_SIZE:]
    return content if stored[:_DIGEST_SIZE] == _seal(key, content) else None


def write(key: str, content: bytes) -> None:
    """Written under another name and then renamed, so that a reader never sees part of an entry."""
    draft = folder() / f"{key}.{uuid.uuid4().hex}.part"
    try:
        draft.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_bytes(_seal(key, content) + content)
        draft.replace(folder() / key)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
