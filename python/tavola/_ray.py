"""Self-play on a Ray cluster. Each order is one task, which Ray places, and runs again if its worker dies."""

import contextlib
import warnings
from types import TracebackType
from typing import Any

from . import _native

try:
    import ray
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('`workers` needs Ray; install the extra, as in: pip install ".[ray]"') from error

# A task that kills its worker this often in a row is at fault itself.
RETRIES = 8
# The learner hears of Ctrl-C, and of the end of its round, only between two waits.
WAIT_SECONDS = 0.02


def play_order(order: str, model: bytes) -> bytes:
    return _native.play_order(order, model)


class WorkerPool:
    def __init__(self, workers: int) -> None:
        if not ray.is_initialized():
            raise ValueError("`workers` needs a Ray cluster; call ray.init() first, with its address if it has one")
        # This is no error, as an autoscaler adds machines only for tasks that wait.
        if (cores := ray.cluster_resources().get("CPU", 0)) < workers:
            problem = f"the cluster has {cores:.0f} cores for {workers} workers"
            warnings.warn(f"{problem}; until it has more, orders wait and are played with old weights", stacklevel=3)
        self._task = ray.remote(play_order).options(num_cpus=1, max_retries=RETRIES)
        self._model: Any = None
        self._pending: list[Any] = []

    def submit(self, model: bytes | None, orders: list[str]) -> list[bytes]:
        try:
            if model is not None:
                self._model = ray.put(model)
            self._pending += [self._task.remote(order, self._model) for order in orders]
            return self._collect()
        except (ray.exceptions.RayError, ConnectionError) as error:
            raise RuntimeError(f"self-play failed on the cluster, and the run is saved: {error}") from error

    def _collect(self) -> list[bytes]:
        done, self._pending = ray.wait(self._pending, timeout=WAIT_SECONDS)
        # Ray gives no more than it is asked to wait for.
        if done and self._pending:
            more, self._pending = ray.wait(self._pending, num_returns=len(self._pending), timeout=0)
            done += more
        results: list[bytes] = ray.get(done)
        return results

    def __enter__(self) -> "WorkerPool":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        # An order is one native call, which only force can end. A lost cluster has nothing to cancel.
        with contextlib.suppress(ConnectionError):
            for task in self._pending if ray.is_initialized() else []:
                ray.cancel(task, force=True)
