"""The kernel cache can only save time. A tiny kernel with a callee in another file stands in for the real ones."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module, invalidate_caches
from threading import Event

import pytest

from trussopt.compiler import jit, store, waiting

CALLEE = """
from trussopt.compiler.jit import kernel

@kernel
def scaled(x):
    return {} * x
"""
CALLER = """
from trussopt.compiler.jit import entry
from .callee import scaled

@entry
def answer(x):
    return scaled(x)
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny/callee.py").write_text(CALLEE.format(2))
    (tmp_path / "tiny/caller.py").write_text(CALLER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("TRUSSOPT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def run():
    """The kernel's answer to 21 after a fresh import, and whether it had to compile."""
    for name in ("tiny", "tiny.callee", "tiny.caller"):
        sys.modules.pop(name, None)
    invalidate_caches()
    store.fingerprint.cache_clear()
    store.source_of.cache_clear()
    compiled = []
    waiting.compile_listeners.append(lambda: compiled.append(True))
    try:
        return import_module("tiny.caller").answer(21.0), bool(compiled)
    finally:
        waiting.compile_listeners.pop()


def test_second_run_compiles_nothing(cache):
    assert [run(), run()] == [(42, True), (42, False)]


@pytest.mark.parametrize("line", ["from .codes import CODES", "from .codes import (\n    one,\n    two,\n)"])
def test_a_fingerprint_follows_imports_into_a_package(tmp_path, line):
    (tmp_path / "codes").mkdir()
    (tmp_path / "codes/__init__.py").write_text("from . import one, two" * ("CODES" in line))
    (tmp_path / "user.py").write_text(line)
    fingerprints = set()
    for factor in (1, 2):
        (tmp_path / "codes/two.py").write_text(f"FACTOR = {factor}")
        store.source_of.cache_clear()
        fingerprints.add(store.fingerprint.__wrapped__(str(tmp_path / "user.py")))
    assert len(fingerprints) == 2


def test_editing_a_callee_renews_its_caller(cache):
    run()
    (cache.parent / "tiny/callee.py").write_text(CALLEE.format(3))
    assert run() == (63, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: b"",
        lambda own, other: own[: len(own) // 2],
        lambda own, other: own[:999] + bytes([own[999] ^ 1]) + own[1000:],
        lambda own, other: other,
    ],
    ids=["emptied", "truncated", "one bit flipped", "swapped"],
)
def test_damaged_entries_are_compiled_again(cache, damage):
    run()
    entries = {path: path.read_bytes() for path in cache.rglob("*") if path.is_file()}
    for (path, own), other in zip(entries.items(), reversed(entries.values()), strict=True):
        path.write_bytes(damage(own, other))
    assert [run(), run()] == [(42, True), (42, False)]


def test_read_only_folder_still_gives_the_answer(cache):
    cache.mkdir(mode=0o500)
    assert run() == (42, True)


def test_folder_that_cannot_exist_still_gives_the_answer(cache):
    cache.write_text("a file is in the way")
    assert [run(), run()] == [(42, True), (42, True)]


def test_processes_may_fill_the_cache_together(cache, fresh_pythons):
    code = f"import sys; sys.path.append({str(cache.parent)!r}); from tiny.caller import answer; print(answer(21.0))"
    assert fresh_pythons(code, {}, {}, {}) == ["42.0\n"] * 3
    assert run() == (42, False)
    assert not list(cache.rglob("*.part"))


def test_reader_never_sees_part_of_an_entry(cache):
    versions = [bytes([number]) * 100_000 for number in range(4)]

    def write_and_read(number):
        store.write("entry", versions[number % 4])
        return store.read("entry")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, range(100))) <= set(versions)


def test_a_caller_links_to_a_callee_that_another_process_compiled(cache, fresh_pythons):
    code = (
        f"import sys; sys.path.insert(0, {str(cache.parent)!r}); from trussopt.compiler import jit;"
        "jit._LARGEST_INLINED = 0; from tiny import callee, caller; answer = caller.answer(21.0);"
        "print(answer, *(result.fndesc.llvm_func_name for result in callee.scaled.overloads.values()))"
    )
    outputs = set()
    for seed in "123":
        for entry in cache.glob("scaled-*"):
            entry.unlink()
        outputs.update(fresh_pythons(code, {"PYTHONHASHSEED": seed}))
    assert len(outputs) == 1
    assert outputs.pop().startswith("42.0 _ZN")


def test_a_caller_keeps_no_copy_of_a_callee_that_could_round_differently(cache, monkeypatch):
    """The process that compiles would use the callee's own code, and a later one the first copy that it loads."""
    monkeypatch.setattr(jit, "_LARGEST_INLINED", 10**6)
    terms = " + ".join(f"(x + {k}) ** 0.{k + 1}" for k in range(40))
    (cache.parent / "tiny/callee.py").write_text(CALLEE.format(f"({terms})"))
    (cache.parent / "tiny/caller.py").write_text(CALLER.replace("scaled(x)", "scaled(scaled(x))"))
    run()
    (code,) = sys.modules["tiny.caller"].answer.inspect_llvm().values()
    assert not [line for line in code.splitlines() if line.startswith("define") and "scaled" in line]


def test_kernels_run_when_a_user_has_turned_numba_off(cache, fresh_pythons):
    code = (
        f"import sys; sys.path.append({str(cache.parent)!r}); from tiny.caller import answer; import numba;"
        "print(answer(21.0), type(numba.njit(lambda: 0)).__name__)"
    )
    assert fresh_pythons(code, {"NUMBA_DISABLE_JIT": "1"}) == ["42.0 function\n"]


def test_the_clock_of_a_time_limit_stands_still_while_kernels_compile(cache, monkeypatch):
    readings = []
    monkeypatch.setattr(waiting, "compile_listeners", [lambda: readings.append(waiting.clock())])
    run()
    assert len(readings) >= 2
    assert min(readings) == max(readings) < waiting.clock()


def test_an_interrupted_worker_compiles_nothing_more(cache):
    interrupted = Event()
    interrupted.set()
    with ThreadPoolExecutor(1, initializer=waiting.stop_compiling_on, initargs=(interrupted,)) as pool:
        assert isinstance(pool.submit(run).exception(), KeyboardInterrupt)
    assert run() == (42, True)


def aged(path, days):
    os.utime(path, (time.time() - days * 86400,) * 2)
    return path


def entry(cache, name, days):
    key = f"{name}-{store.digest(name)}"
    store.write(key, bytes(1000))
    return aged(cache / key, days)


def test_pruning_removes_what_is_long_unused_and_reading_counts_as_use(cache):
    recent, _, used = entry(cache, "recent", 30), entry(cache, "old", 100), entry(cache, "used", 100)
    store.read(used.name)
    store.prune(cache)
    assert set(cache.iterdir()) == {recent, used}


def test_pruning_keeps_the_most_recently_used_that_fit(cache, monkeypatch):
    entries = [entry(cache, f"kernel{days}", days) for days in range(5)]
    monkeypatch.setattr(store, "_MOST_BYTES", 2500)
    store.prune(cache)
    assert set(cache.iterdir()) == set(entries[:2])


def test_pruning_leaves_other_files_and_drafts_in_progress(cache):
    key, suffix = entry(cache, "old", 100).name, f"{store.digest(0)}.part"
    others = [cache / name for name in ("notes.txt", "video.part", f"photo-{store.digest(1)}")]
    drafts = cache / f"{key}.{suffix}", cache / f"other{key}.{suffix}"
    for path in (*others, *drafts):
        path.write_text("not an entry")
    for path in (*others, drafts[0]):
        aged(path, 1000)
    store.prune(cache)
    assert set(cache.iterdir()) == {*others, drafts[1]}


def test_a_process_prunes_when_it_first_compiles(cache):
    old = entry(cache, "old", 100)
    store._prune_once.cache_clear()
    assert run() == (42, True)
    assert not old.exists()
