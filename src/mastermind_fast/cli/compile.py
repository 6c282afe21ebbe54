"""`mastermind compile`"""

import click

import mastermind_fast as mm

from ..errors import plural
from . import display, options
from .meter import Meter
from .terminal import harmless


@click.command("compile")
@click.argument("jobs", nargs=-1)
@click.option(
    "--scoring", "scorings", multiple=True, metavar="NAME", help="Only this scoring. It may be repeated."
)
@click.option("--workers", type=int, metavar="N", help="Processes to use. The default is one a core.")
@options.as_json
def compile_(jobs: tuple[str, ...], scorings: tuple[str, ...], workers: int | None, as_json: bool) -> None:
    """Compile now, so that later runs need not wait.

    JOBS are some of optimal, solve, certificates, grading, counting, sampled and static. The default is all,
    which takes some minutes. The machine code serves only this kind of processor, and NUMBA_CACHE_DIR
    chooses its folder.
    """
    with Meter("compile") as meter:
        done = mm.compile_kernels(jobs or None, scorings=scorings or None, workers=workers, progress=meter)
    if as_json:
        display.emit(folder=str(done.folder), compiled=done.compiled)
        return
    for job, count in done.compiled.items():
        print(f"{job}: compiled {plural(count, 'kernel')}" if count else f"{job}: already compiled")
    print(harmless(f"The machine code is in {done.folder}"))
