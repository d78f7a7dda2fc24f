"""Measuring each side in a process of its own, so that it has the whole GPU and a crash or a hang costs only that."""

import multiprocessing
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing.connection import Connection

from askance.models.store.folder import Store
from benchmarks.gpu import script, shipped
from benchmarks.gpu.results import Measured

SIDES = ("cuda", "webgpu", "cpu", "pytorch")
# A driver can hang.
_LIMIT_S = 240


def measure_sides(sides: tuple[str, ...], store: Store, rounds: int, *, tiny: bool) -> Iterator[tuple[str, Measured]]:
    scripts = script.scripts(tiny=tiny)
    for side in sides:
        measure = partial(_pytorch, tiny) if side == "pytorch" else partial(shipped.measure, side)
        yield side, _isolated(partial(measure, store, scripts, rounds))


def _pytorch(tiny: bool, store: Store, scripts: script.Scripts, rounds: int) -> Measured:
    """It is imported only here, so that it need not be installed and its CUDA libraries reach no other side."""
    from benchmarks.gpu import pytorch

    return pytorch.measure(store, scripts, rounds, even_on_cpu=tiny)


def _isolated(measure: Callable[[], Measured]) -> Measured:
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_send, args=(measure, sender))
    process.start()
    sender.close()
    try:
        if not receiver.poll(_LIMIT_S):
            return Measured([f"not measured: it took more than {_LIMIT_S} s"])
        measured: Measured = receiver.recv()
        return measured
    except EOFError:
        process.join()
        return Measured([f"not measured: its process ended with status {process.exitcode}"])
    finally:
        process.kill()
        process.join()


def _send(measure: Callable[[], Measured], sender: Connection) -> None:
    try:
        sender.send(measure())
    except Exception as error:  # A driver can fail in any way, and the other sides still count.
        sender.send(Measured([f"not measured: {type(error).__name__}: {error}"]))
