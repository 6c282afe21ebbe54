"""Connecting to a Dask scheduler (the extra `cluster`)."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from ..errors import MastermindError, quote

_PATIENCE = 5  # seconds to wait for the scheduler, and then for a first worker
# These log tracebacks for what is explained here.
_LOGGERS = ("asyncio", "distributed", "distributed.client", "tornado", "tornado.application")


@contextmanager
def connect(address: str | None) -> Iterator[Executor | None]:
    """The executor for --cluster, or None without it."""
    if address is None:
        yield None
        return
    from ..runtime.cluster import in_background

    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise MastermindError(
            '--cluster needs Dask, the extra `cluster`: run `pip install "dask[distributed]"`'
        ) from None
    for logger in _LOGGERS:
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    name = f"the Dask scheduler at {quote(address)}"
    if not address.strip():  # Dask would start a cluster of its own
        raise MastermindError("--cluster needs an address, like tcp://127.0.0.1:8786")
    try:
        client = in_background(lambda: Client(address, timeout=_PATIENCE, set_as_default=False)).result(
            _PATIENCE
        )
    except OSError:
        raise MastermindError(
            f"{name} did not answer within {_PATIENCE} s: is `dask scheduler` running?"
        ) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise MastermindError(f"cannot use {name}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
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
