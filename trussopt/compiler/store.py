"""The per-user disk cache. It can only save time: an entry that is damaged, missing or unwritable is a miss."""

import contextlib
import hashlib
import os
import re
import stat
import time
import uuid
from functools import cache
from pathlib import Path

import platformdirs

_RELATIVE_IMPORT = re.compile(rb"^from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_DIGEST_SIZE = 32
_OUR_NAME = re.compile(r".+[-_][0-9a-f]{32}(\.[0-9a-f]{32}\.part)?")  # a key, which ends in a `digest`, or its draft
_HOUR = 3600  # seconds
_MOST_IDLE = 90 * 24 * _HOUR
_MOST_BYTES = 300e6  # one release's kernels take about a tenth of this


def folder() -> Path:
    return Path(os.environ.get("TRUSSOPT_CACHE") or platformdirs.user_cache_dir("trussopt"))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _files_behind(module: Path, names: str) -> list[Path]:
    """Those that `from module import names` reads."""
    stems = [module / name for name in ["__init__", *re.findall(r"\w+", names)]] if module.is_dir() else [module]
    return [file for stem in stems if (file := stem.with_suffix(".py")).is_file()]


@cache
def source_of(path: str) -> tuple[bytes, list[str]]:
    """A module's hash, and the modules of this package that it imports."""
    text, imported = Path(path).read_bytes(), []
    for dots, module, names in _RELATIVE_IMPORT.findall(text):
        package = Path(path).parents[len(dots) - 1]
        imported += _files_behind(package.joinpath(*module.decode().split(".")), names.decode())
    return hashlib.sha256(text).digest(), [str(file) for file in imported]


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


def _content(path: Path) -> bytes | None:
    """None unless the file is a whole entry, under its own name."""
    stored = path.read_bytes()
    content = stored[_DIGEST_SIZE:]
    return content if stored[:_DIGEST_SIZE] == _seal(path.name, content) else None


def read(key: str) -> bytes | None:
    """An entry's time of change is kept within an hour of its last use."""
    path, content = folder() / key, None
    with contextlib.suppress(OSError):
        content = _content(path)
        if content is not None and time.time() - path.stat().st_mtime > _HOUR:
            os.utime(path)
    return content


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
    _prune_once(draft.parent)


def prune(place: Path) -> None:
    """Remove abandoned drafts, and entries that are long unused or do not fit, the least recently used first.

    The folder may hold a user's own files, so an entry goes only if its seal shows that it was written here.
    Another process that wanted it merely compiles it again.
    """
    files = []
    with contextlib.suppress(OSError):
        for path in place.iterdir():
            with contextlib.suppress(OSError):  # another process may be pruning too
                if _OUR_NAME.fullmatch(path.name) and stat.S_ISREG((found := path.lstat()).st_mode):
                    files.append((time.time() - found.st_mtime, found.st_size, path))
    total = 0
    for idle, size, path in sorted(files):
        total += size
        abandoned, unwanted = path.suffix == ".part" and idle > _HOUR, idle > _MOST_IDLE or total > _MOST_BYTES
        with contextlib.suppress(OSError):
            if abandoned or (unwanted and _content(path) is not None):
                path.unlink()


_prune_once = cache(prune)  # only a process that compiles pays for it
