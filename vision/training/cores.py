"""Shares work between two cores."""

import multiprocessing
from collections.abc import Callable

CORES = 2


def on_each_core(job: Callable[[int], None]) -> None:
    """`job` is given its core's number. Forking shares the gigabytes of pictures without a copy."""
    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=job, args=(core,), daemon=True) for core in range(CORES)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        raise ChildProcessError("a worker stopped early; give the same command again to carry on")
