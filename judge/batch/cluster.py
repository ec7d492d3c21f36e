"""Judges jobs on Dask workers."""

import contextlib
import logging
import queue
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import distributed

from judge.batch.bundle import Bundle, pack
from judge.batch.jobs import Job, Runner, failed, judge, require_full_sandbox
from judge.errors import JudgingError, UsageError
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Problem, Report, Verdict

_CONNECT_SECONDS = 10
_NO_WORKERS_SECONDS = 60  # how long to wait for a worker to join
_TRIES = 3
_SCHEDULER_GONE = "the scheduler is gone; grade again to go on from here"


class _Refusal(NamedTuple):
    """What a worker without the full sandbox returns in place of a report."""

    worker: str  # its address


class _ProblemPlugin(distributed.WorkerPlugin):
    """The problem on a worker. Dask sends a plugin to each worker once, and to those that join."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def setup(self, worker: Any) -> None:
        self._jobs, self._lock = worker.state.nthreads, threading.Lock()
        self._prepared: PreparedProblem | None = None

    def open(self) -> PreparedProblem:
        with self._lock:
            if not self._prepared:
                problem, settings = self._bundle.unpack()
                self._prepared = PreparedProblem(Executor(self._jobs), problem, settings)
            return self._prepared

    def teardown(self, worker: Any) -> None:
        if self._prepared:
            self._prepared.executor.close()


def _judge_on_worker(plugin: str, job: Job) -> Report | _Refusal:
    worker: Any = distributed.get_worker()
    prepared = worker.plugins[plugin].open()
    try:
        require_full_sandbox(prepared.executor)
    except UsageError:
        return _Refusal(str(worker.address))
    name = worker.name if isinstance(worker.name, str) else worker.address
    return judge(prepared, job)._replace(worker=name)


class Cluster:
    """A connection to a Dask scheduler. It and its runners may be used from any thread."""

    def __init__(self, client: Any) -> None:
        self._client = client

    @property
    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    @contextlib.contextmanager
    def runner(self, prepared: PreparedProblem) -> Iterator[Runner]:
        """Sends the problem to every worker, and gives a runner for its jobs."""
        client, problem, plugin = self._client, prepared.problem, f"judge-{uuid.uuid4().hex}"
        try:
            client.register_plugin(_ProblemPlugin(pack(problem, prepared.settings)), name=plugin)
        except ImportError as error:
            advice = "install judge-harness beside the scheduler and each worker"
            raise UsageError(f"the cluster cannot load the judge: {error}; {advice}") from None
        try:
            yield lambda jobs, _: _Dispatch(client, plugin, problem).run(jobs)
        finally:
            with contextlib.suppress(Exception):  # the scheduler may be gone by now
                client.unregister_worker_plugin(plugin)


@contextlib.contextmanager
def connected(address: str, jobs: int) -> Iterator[Cluster]:
    """Connects to a scheduler. The address `local` starts one here, with `jobs` threads."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with contextlib.ExitStack() as stack:
        dask: Any = distributed
        target = stack.enter_context(_local_cluster(jobs)) if address == "local" else address
        try:
            client = stack.enter_context(dask.Client(target, timeout=_CONNECT_SECONDS))
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            advice = "check the address, and that `dask scheduler` runs there"
            raise UsageError(f"no Dask scheduler answers at {address}: {error}; {advice}") from None
        yield Cluster(client)


def _local_cluster(jobs: int) -> Any:
    dask: Any = distributed
    return dask.LocalCluster(
        n_workers=1,
        threads_per_worker=jobs,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=logging.CRITICAL,
    )


class _Dispatch:
    """Sends jobs to the workers, and sends each again until it has a report.

    A worker that refuses a job is avoided from then on, and the job goes to the others. A job
    that ends in JE is tried up to `_TRIES` times, since a worker that is being stopped fails its
    runs. Dask itself moves the jobs of a worker that has died.
    """

    def __init__(self, client: Any, plugin: str, problem: Problem) -> None:
        self._client, self._plugin, self._problem = client, plugin, problem
        self._ended: queue.Queue[tuple[Job, Any]] = queue.Queue()
        self._pending: dict[int, Any] = {}
        self._refusers: set[str] = set()

    def run(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Report]]:
        tries = Counter[int]()
        for job in jobs:
            self._send(job)
        while self._pending:
            job, future = self._next()
            outcome = self._outcome(job, future)
            if isinstance(outcome, _Refusal):
                self._refusers.add(outcome.worker)
            else:
                tries[job.number] += 1
                if outcome.verdict is not Verdict.JE or tries[job.number] == _TRIES:
                    del self._pending[job.number]
                    yield job, outcome
                    continue
            self._send(job)

    def _send(self, job: Job) -> None:
        willing = None
        if self._refusers and not (
            willing := sorted(set(self._client.nthreads()) - self._refusers)
        ):
            raise UsageError(
                "every worker refuses: none has the full sandbox; see `judge doctor` there"
            )
        self._pending[job.number] = future = self._client.submit(
            _judge_on_worker,
            self._plugin,
            job,
            pure=False,
            priority=job.priority,
            workers=willing,
            allow_other_workers=bool(willing),
        )
        future.add_done_callback(lambda done: self._ended.put((job, done)))

    def _next(self) -> tuple[Job, Any]:
        """Waits for a job to end. Raises JudgingError once it is plain that none will."""
        last_seen = time.monotonic()
        while True:
            with contextlib.suppress(queue.Empty):
                return self._ended.get(timeout=1)
            if self._client.status != "running":
                raise JudgingError(_SCHEDULER_GONE)
            if self._client.nthreads():
                last_seen = time.monotonic()
            elif time.monotonic() > last_seen + _NO_WORKERS_SECONDS:
                raise JudgingError("the cluster has no workers; start some, and grade again")

    def _outcome(self, job: Job, future: Any) -> Report | _Refusal:
        try:
            outcome: Report | _Refusal = future.result()
        except UsageError:
            raise
        except Exception as error:
            if self._client.status != "running":
                raise JudgingError(_SCHEDULER_GONE) from None
            return failed(self._problem, job, f"the worker failed: {error!r}", "full")
        return outcome
