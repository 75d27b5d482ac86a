"""Where jobs run: local processes, any executor or a Dask cluster. Each gives a way to submit, and how much to."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from .errors import ProblemError

Submit = Callable[..., Future[Any]]

_REMOTE_WINDOW = 512  # batches in flight on an executor of unknown size
_IDLE_SECONDS = 30  # then a local worker exits
_ONE_THREAD = dict.fromkeys(("TRUSSOPT_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def _serve(caller: int) -> None:
    """Starts a local worker. It leaves Ctrl-C to its caller, and exits if the caller is killed."""

    def watch() -> None:
        while os.getppid() == caller:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def local(workers: int) -> Iterator[tuple[Submit, int]]:
    """Loky's processes need no `__main__` guard, work in notebooks, and stay warm for the next call."""
    from joblib.externals.loky import get_reusable_executor

    start = {"initializer": _serve, "initargs": (os.getpid(),)}
    pool = partial(get_reusable_executor, workers, timeout=_IDLE_SECONDS, env=_ONE_THREAD, **start)

    def submit(*call: Any) -> Future[Any]:
        """A pool that has lost a worker is replaced when next asked for, and may lose one just after."""
        try:
            return pool().submit(*call)
        except BrokenExecutor:
            return pool().submit(*call)

    try:
        yield submit, 2 * workers
    except BaseException:
        pool().shutdown(kill_workers=True)
        raise


@contextmanager
def remote(executor: Any) -> Iterator[tuple[Submit, int]]:
    if isinstance(executor, str):
        with _dask_client(executor) as client, remote(client) as connection:
            yield connection
    elif hasattr(executor, "get_executor"):
        yield executor.get_executor(pure=False).submit, _REMOTE_WINDOW
    elif hasattr(executor, "submit"):
        yield executor.submit, _REMOTE_WINDOW
    else:
        raise ProblemError(f"executor: should be an executor or a Dask scheduler's address, not {executor!r}")


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import resolve_address
    except ImportError:
        raise ProblemError("executor: a scheduler's address needs Dask; install trussopt[dask]") from None
    try:
        resolve_address(address)  # a client given a malformed one hangs as it closes
        return Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise ProblemError(f"executor: no Dask scheduler answers at {address}: {error}") from None
