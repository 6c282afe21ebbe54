"""Connecting to a Dask cluster, checking that it can run our tasks, and noticing when it no longer can.

Left alone, a worker dies of a task that it cannot import, and a task waits for ever for a worker.
"""

import pkgutil
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any

from ..errors import MastermindError, quote
from ..exports import public
from .sources import DIGEST

PATIENCE = 10.0  # seconds; enough for Dask to restart a worker
_CONNECT_WITHIN = 5  # seconds to wait for the scheduler, and then for a first worker
_ASK_EVERY = 1.0  # seconds


def dask_client(executor: object) -> Any:
    """The client behind a Dask executor, or None for any other."""
    client = getattr(executor, "_client", None)
    return client if hasattr(client, "nthreads") else None


def check_cluster(client: Any) -> None:
    """Refuse a cluster unless its scheduler, which unpickles tasks too, and its workers have this code."""
    for place, digest in _look_up(client, f"{__name__}:DIGEST").items():
        if digest != DIGEST:
            missing = isinstance(digest, ModuleNotFoundError) and digest.name == "mastermind_fast"
            broken = f" ({digest})" if isinstance(digest, Exception) and not missing else ""
            raise MastermindError(
                f"{place} {'lacks' if missing else 'has a different'} mastermind-fast{broken}: "
                "install the same one as here, and restart it"
            )
    for place, version in _look_up(client, "numba:__version__").items():
        if isinstance(version, Exception):
            raise MastermindError(f"{place} cannot import numba, which mastermind-fast needs: {version}")


def _look_up(client: Any, name: str) -> dict[str, object]:
    """The value of "module:attribute", or the error, in each process. Only the standard library is sent."""
    scheduler = _in_background(lambda: client.run_on_scheduler(pkgutil.resolve_name, name))
    workers = _in_background(lambda: client.run(pkgutil.resolve_name, name, on_error="return"))
    try:
        # A worker that has just died is no fault: Dask gives its tasks to the others.
        return {"the Dask scheduler": scheduler.exception(2 * PATIENCE) or scheduler.result()} | {
            f"the Dask worker at {address}": answer
            for address, answer in workers.result(2 * PATIENCE).items()
            if not isinstance(answer, OSError)
        }
    except (OSError, RuntimeError):
        raise MastermindError("the Dask scheduler or one of its workers stopped answering") from None


class Watch:
    """For a loop that waits for tasks. `check` never blocks, and may be called as often as one likes."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._workers: Future[Any] | None = None  # the answer that is awaited
        self._asked = time.monotonic()
        self._empty_since: float | None = None

    def check(self) -> None:
        """Raise MastermindError if the scheduler, or every worker, is gone."""
        if self._client.status != "running":
            # Dask never settles a future whose result was on its way when the scheduler died.
            raise MastermindError("the executor's Dask client has lost its scheduler")
        now = time.monotonic()
        if self._workers is None:
            if now - self._asked >= _ASK_EVERY:
                self._workers, self._asked = _in_background(self._client.nthreads), now
        elif self._workers.done():
            answer, self._workers = self._workers, None
            if not answer.exception():  # a broken connection shows in the status
                self._note(answer.result())
        elif now - self._asked > PATIENCE:
            raise MastermindError("the Dask scheduler stopped answering")

    def _note(self, workers: dict[str, int]) -> None:
        if workers:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = self._asked
        elif self._asked - self._empty_since >= PATIENCE:
            raise MastermindError(
                f"the Dask cluster has had no workers for {PATIENCE:g} s: see their logs, or start some"
            )


def _in_background(call: Callable[[], Any]) -> Future[Any]:
    """Dask's own time limits do not cover a peer that keeps the connection open and says nothing."""
    answer: Future[Any] = Future()

    def work() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return answer


@public
@contextmanager
def connect(address: str) -> Iterator[Executor]:
    """A block with a Dask cluster (the extra `cluster`). One that is silent, empty or lost raises.

    Args:
        address: The scheduler's, like "tcp://127.0.0.1:8786".

    Returns:
        The `executor` for `solve` or `optimal`.

    >>> def solve_on(address):
    ...     with mm.connect(address) as executor:
    ...         return mm.solve(mm.Game(6, 9), executor=executor)
    """
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise MastermindError(
            '--cluster needs Dask, the extra `cluster`: run `pip install "dask[distributed]"`'
        ) from None
    name = f"the Dask scheduler at {quote(address)}"
    if not (isinstance(address, str) and address.strip()):  # Dask would start a cluster of its own
        raise MastermindError("--cluster needs an address, like tcp://127.0.0.1:8786")
    try:
        client = _in_background(
            lambda: Client(address, timeout=_CONNECT_WITHIN, set_as_default=False)
        ).result(_CONNECT_WITHIN)
    except OSError:
        raise MastermindError(
            f"{name} did not answer within {_CONNECT_WITHIN} s: is `dask scheduler` running?"
        ) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise MastermindError(f"cannot use {name}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_WITHIN)
        except TimeoutError:
            raise MastermindError(f"{name} has no workers: start some with `dask worker`") from None
        try:
            yield client.get_executor(pure=False)
        except KilledWorker:
            raise MastermindError(f"workers of {name} keep dying; they may be short of memory") from None
        except ImportError as error:
            raise MastermindError(
                f"every worker of {name} needs mastermind-fast installed: {error}"
            ) from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise MastermindError(f"{name} stopped answering") from None
