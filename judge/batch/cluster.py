"""Judges jobs on Dask workers."""

import contextlib
import queue
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import dask.config
import distributed

from judge.batch import dask_log
from judge.batch.bundle import Bundle, pack
from judge.batch.jobs import Job, failed, judge, require_full_sandbox
from judge.errors import Cancelled, JudgingError, UsageError
from judge.judging.executor import Executor, Ticket
from judge.judging.prepared import PreparedProblem
from judge.model import Problem, Report, Verdict
from judge.sandbox import held

_CONNECT_SECONDS = 10
_NO_WORKERS_SECONDS = 60  # how long to wait for a worker to join
_LOOK_EVERY = 0.5  # seconds
_TRIES = 3
_SCHEDULER_GONE = "the scheduler is gone; start it, and judge again what has no result"
_STARTING = threading.Lock()  # Dask fails if two threads start local clusters at once


class _Refusal(NamedTuple):
    """What a worker without the full sandbox returns in place of a report."""

    worker: str  # its address


class _ExecutorPlugin(distributed.WorkerPlugin):
    """A worker's launchers, which all the problems of one connection share.

    Dask sends a plugin to each worker once, and to those that join later.
    """

    def __init__(self, endless: bool) -> None:
        self._endless = endless

    def setup(self, worker: Any) -> None:
        self.executor = Executor(worker.state.nthreads, self._endless)

    def teardown(self, worker: Any) -> None:
        self.executor.close()


class _ProblemPlugin(distributed.WorkerPlugin):
    """A problem on a worker. Its files are written on first use, and go when the plugin does."""

    def __init__(self, bundle: Bundle, executor_plugin: str) -> None:
        self._bundle, self._executor_plugin = bundle, executor_plugin

    def setup(self, worker: Any) -> None:
        self._lock = threading.Lock()
        self._prepared: PreparedProblem | None = None
        self._folder: Path | None = None

    def open(self, worker: Any) -> PreparedProblem:
        with self._lock:
            if not self._prepared:
                executor = worker.plugins[self._executor_plugin].executor
                self._folder = held.folder()
                self._prepared = PreparedProblem(executor, *self._bundle.unpack(self._folder))
            return self._prepared

    def teardown(self, worker: Any) -> None:
        self._folder = None  # which removes it; nobody waits for a job that still runs


def _judge_on_worker(plugin: str, job: Job) -> Report | _Refusal:
    worker: Any = distributed.get_worker()
    prepared = worker.plugins[plugin].open(worker)
    try:
        require_full_sandbox(prepared.executor)
    except UsageError:
        return _Refusal(str(worker.address))
    name = worker.name if isinstance(worker.name, str) else worker.address
    return judge(prepared, job)._replace(worker=name)


class RemoteProblem(NamedTuple):
    """A problem that the workers have."""

    client: Any
    plugin: str  # the name under which they have it
    problem: Problem

    def run(self, jobs: Iterable[Job], count: int) -> Iterator[tuple[Job, Report]]:
        """Is a `Runner`."""
        return _Dispatch(self, Ticket()).run(jobs)

    def judge(self, job: Job, ticket: Ticket | None = None) -> Report:
        """Cancelling the `ticket` ends the wait. A worker that has begun goes on to the end."""
        ((_, report),) = _Dispatch(self, ticket or Ticket()).run([job])
        return report


class Cluster:
    """A connection to a Dask scheduler. It and its problems may be used from any thread."""

    def __init__(self, client: Any, executor_plugin: str) -> None:
        self._client, self._executor_plugin = client, executor_plugin

    @property
    def threads(self) -> int:
        with _asking(self._client):
            return sum(self._client.nthreads().values())

    @contextlib.contextmanager
    def send(self, prepared: PreparedProblem) -> Iterator[RemoteProblem]:
        """Keeps the problem on every worker for the block."""
        client, problem = self._client, prepared.problem
        plugin = _ProblemPlugin(pack(problem, prepared.settings), self._executor_plugin)
        with _registered(client, plugin) as name:
            yield RemoteProblem(client, name, problem)


@contextlib.contextmanager
def _asking(client: Any) -> Iterator[None]:
    """Raises JudgingError if the scheduler is lost, for which Dask has many errors of its own."""
    if client.status != "running":
        raise JudgingError(_SCHEDULER_GONE)
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) or client.status != "running":
            raise JudgingError(_SCHEDULER_GONE) from None
        raise


@contextlib.contextmanager
def _registered(client: Any, plugin: distributed.WorkerPlugin) -> Iterator[str]:
    """Keeps a plugin on every worker for the block, and gives its name."""
    name = f"judge-{uuid.uuid4().hex}"
    try:
        with _asking(client):
            client.register_plugin(plugin, name=name)
    except ImportError as error:
        advice = "install the same judge beside the scheduler and each worker"
        raise UsageError(f"the cluster cannot load the judge: {error}; {advice}") from None
    try:
        yield name
    finally:
        with contextlib.suppress(Exception), _asking(client):  # the scheduler may be gone by now
            client.unregister_worker_plugin(name)


@contextlib.contextmanager
def connected(address: str, jobs: int, endless: bool) -> Iterator[Cluster]:
    """Connects to a scheduler. The address `local` starts one here, with `jobs` threads.

    `endless` is for the workers' executors.
    """
    with contextlib.ExitStack() as stack:
        stack.enter_context(dask_log.silenced())
        untyped: Any = distributed
        target = stack.enter_context(_local_cluster(jobs)) if address == "local" else address
        try:
            client = untyped.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            advice = "check the address, and that `dask scheduler` runs there"
            raise UsageError(f"no Dask scheduler answers at {address}: {error}; {advice}") from None
        stack.callback(client.close)
        yield Cluster(client, stack.enter_context(_registered(client, _ExecutorPlugin(endless))))


def _local_cluster(jobs: int) -> Any:
    """Its worker is in this process, since a new one would run a user's script again.

    Dask's profiler is off. It would keep an hour of samples, which take hundreds of megabytes.
    """
    untyped: Any = distributed
    with _STARTING, dask.config.set({"distributed.worker.profile.enabled": False}):
        return untyped.LocalCluster(
            n_workers=1,
            processes=False,
            protocol="tcp://",
            threads_per_worker=jobs,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            silence_logs=False,  # `dask_log` does that, and Dask would not undo all of it
        )


class _Dispatch:
    """Sends jobs to the workers, and sends each again until it has a report.

    A worker that refuses a job is avoided from then on, and the job goes to the others. A job
    that ends in JE is tried up to `_TRIES` times, since a worker that is being stopped fails its
    runs. Dask itself moves the jobs of a worker that has died.
    """

    def __init__(self, remote: RemoteProblem, ticket: Ticket) -> None:
        self._client, self._plugin, self._problem = remote
        self._ticket = ticket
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
        if self._refusers and not (willing := sorted(self._workers() - self._refusers)):
            raise UsageError(
                "every worker refuses: none has the full sandbox; see `judge doctor` there"
            )
        with _asking(self._client):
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

    def _workers(self) -> set[str]:
        with _asking(self._client):
            return set(self._client.nthreads())

    def _next(self) -> tuple[Job, Any]:
        """Waits for a job to end. Raises JudgingError once it is plain that none will."""
        last_seen = time.monotonic()
        while True:
            with contextlib.suppress(queue.Empty):
                return self._ended.get(timeout=_LOOK_EVERY)
            if self._ticket.cancelled:
                with _asking(self._client):
                    self._client.cancel(list(self._pending.values()))
                raise Cancelled
            if self._workers():
                last_seen = time.monotonic()
            elif time.monotonic() > last_seen + _NO_WORKERS_SECONDS:
                raise JudgingError("the cluster has no workers; start some, and judge again")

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
