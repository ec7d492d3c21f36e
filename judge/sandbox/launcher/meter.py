"""What a run has used so far: polled from /proc while it lives, and from wait4 as it ends."""

import os
import resource
import stat
import sys
import time

from judge.sandbox.launcher.wire import MAX_TASKS, SHORTAGES

_TICKS = os.sysconf("SC_CLK_TCK")
_PAGE = resource.getpagesize()
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_EMPTY_BYTES = 512  # what an empty file or folder is charged
_WAKING_SECONDS = 0.0005  # allowed for each waking of a partner, on top of what is counted
_ENDLESS = 1 << 62

_own_peak = 0


def _read(path: str) -> bytes:
    """Reads a file of /proc, which is empty if its process has gone."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        if error.errno in SHORTAGES:
            raise
        return b""


def _list(path: str) -> list[str]:
    try:
        return os.listdir(path)
    except OSError as error:
        if error.errno in SHORTAGES:
            raise
        return []


def _bytes_in(path: str, label: bytes) -> int:
    """Reads a figure that a file of /proc gives in kB, as bytes."""
    figure = _read(path).partition(b"\n" + label)[2].split(None, 1)
    return int(figure[0]) * 1024 if figure else 0


def _stat(path: str) -> list[bytes]:
    """Returns the fields of a stat file from the state on: index 0 is field 3 of proc(5)."""
    return _read(path + "/stat").rpartition(b")")[2].split()


def descendants(root: int) -> dict[int, list[str]]:
    """Finds the processes below one, parents first, each with the /proc folders of its threads."""
    found: dict[int, list[str]] = {}
    queue, count = [root], 0
    for pid in queue:
        found[pid] = [f"/proc/{pid}/task/{tid}" for tid in _list(f"/proc/{pid}/task")]
        count += len(found[pid])
        if count > 2 * MAX_TASKS:
            break
        for task in found[pid]:
            queue += map(int, _read(task + "/children").split())
    del found[root]
    return found


def folder_bytes(top: str, most: int = _ENDLESS) -> int:
    """Adds up the sizes in a tree, and stops early once they pass `most`."""
    total, queue = 0, [top]
    for folder in queue:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    total += entry.stat(follow_symlinks=False).st_size or _EMPTY_BYTES
                    if total > most:
                        return total
                    if entry.is_dir(follow_symlinks=False):
                        queue.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            if error.errno in SHORTAGES:
                raise
            return _ENDLESS  # a tree that cannot be measured could hold anything
    return total


def _is_own_size(size: int) -> bool:
    """Whether a peak from wait4 may be the launcher's size: exec does not reset the peak."""
    global _own_peak
    if size > _own_peak:
        _own_peak = _bytes_in("/proc/self/status", b"VmHWM:") + (1 << 19)
    return size <= _own_peak


class WriteCounter:
    """Counts the bytes that this process and its reaped children have written, to anything."""

    def __init__(self) -> None:
        self._file: int | None = None
        self._total = 0
        try:
            self._file = os.open("/proc/self/io", os.O_RDONLY)
        except (FileNotFoundError, PermissionError):
            pass

    def take(self) -> int:
        """Returns how many were written since the last call."""
        before = self._total
        if self._file is not None:
            self._total = int(os.pread(self._file, 64, 0).split()[3])
        return self._total - before


class Meter:
    """Measures all the processes of one run together.

    There are two sources, and neither is enough. wait4 is exact, but speaks only of a process that
    has ended and was waited for. /proc shows the live ones, but only at each poll. Both can only
    understate, so `cpu` and `memory` are the largest figures that either has given.
    """

    def __init__(self, partner: int, relay: str) -> None:
        self.start = self._last_poll = time.monotonic()
        self.cpu = 0.0
        self.memory = 0
        self.tasks = 0
        self.idle = 0.0
        self.unlinked_bytes = 0
        self._reaped_cpu = 0.0
        self._own_ticks: dict[int, int] = {}  # by process, for those that nobody waits for
        self._waits: dict[str, int] = {}  # nanoseconds spent waiting for a CPU, by thread
        self._last_sum = 0
        self._partner, self._relay = partner, relay
        self._partner_work: dict[str, float] = {}  # by thread
        self._partner_time = 0.0

    def add_ended(self, usage: resource.struct_rusage) -> None:
        """Adds the usage of a process that was reaped.

        A peak that may be the launcher's own is capped by the pages that the process faulted in.
        """
        self._reaped_cpu += usage.ru_utime + usage.ru_stime
        self.cpu = max(self.cpu, self._reaped_cpu)
        peak = usage.ru_maxrss * _RSS_UNIT
        if _is_own_size(peak):
            peak = min(peak, (usage.ru_minflt + usage.ru_majflt) * _PAGE)
        self.memory = max(self.memory, peak)

    def poll(self, stdout: int) -> None:
        processes = {pid: tasks for pid, tasks in descendants(os.getpid()).items() if tasks}
        stats = {pid: fields for pid in processes if (fields := _stat(f"/proc/{pid}"))}
        self.tasks = sum(map(len, processes.values()))
        self._poll_cpu(stats)
        self._poll_memory(processes, stats)
        self._poll_idle([task for tasks in processes.values() for task in tasks])
        self._poll_unlinked(processes, os.fstat(stdout).st_dev)

    def _poll_cpu(self, stats: dict[int, list[bytes]]) -> None:
        """Takes the larger of two sums, since each misses something.

        The live processes and their reaped children miss a child that nobody waited for. The last
        time seen of every process misses those that lived between two polls.
        """
        live = 0
        for pid, fields in stats.items():
            user, system, children_user, children_system = map(int, fields[11:15])
            self._own_ticks[pid] = user + system
            live += user + system + children_user + children_system
        seen = sum(self._own_ticks.values()) / _TICKS
        self.cpu = max(self.cpu, seen, self._reaped_cpu + live / _TICKS)

    def _poll_memory(self, processes: dict[int, list[str]], stats: dict[int, list[bytes]]) -> None:
        """Takes the largest peak of one process, or the sum of all if that is more.

        The sum is of proportional set sizes, so a page that forked processes share counts once.
        """
        # Between vfork and exec a child shares its parent's memory, which must count only once.
        # Such a child has the same size, resident pages and stack address as its parent.
        shape = {pid: (fields[20], fields[21], fields[25]) for pid, fields in stats.items()}
        tasks = [processes[pid][-1] for pid in stats if shape[pid] != shape.get(int(stats[pid][1]))]
        peaks = [_bytes_in(task + "/status", b"VmHWM:") for task in tasks]
        total = 0
        if len(tasks) > 1 and sum(peaks) > self.memory:
            total = sum(_bytes_in(task + "/smaps_rollup", b"Pss:") for task in tasks)
        # A sum is not read in one instant, so it counts once two polls in a row have seen it.
        self.memory = max(self.memory, *peaks, min(total, self._last_sum))
        self._last_sum = total

    def _poll_idle(self, tasks: list[str]) -> None:
        """Works out the wall time that the run itself is to blame for.

        That leaves out its waits for a CPU, so a busy machine cannot cause a TLE, and in an
        interaction the time that the other side has worked.
        """
        now = time.monotonic()
        if self._partner:
            self._partner_time += self._partner_share(now - self._last_poll)
        self._last_poll = now
        for task in tasks:
            if clocks := _read(task + "/schedstat").split():
                self._waits[task] = int(clocks[1])
        self.idle = now - self.start - self._partner_time - sum(self._waits.values()) / 1e9

    def is_runnable(self) -> bool:
        """Whether a thread wants a CPU now."""
        return any(_stat(task)[:1] == [b"R"] for task in self._waits)

    def _partner_share(self, interval: float) -> float:
        """Estimates how much of an interval went to the other side of a dialogue, or the relay."""
        tasks = [task for tasks in descendants(self._partner).values() for task in tasks]
        work = 0.0
        for task in (*tasks, self._relay):
            if clocks := _read(task + "/schedstat").split():
                running, waiting, wakings = map(int, clocks)
                total = (running + waiting) / 1e9 + wakings * _WAKING_SECONDS
                work += total - self._partner_work.get(task, 0.0 if task in tasks else total)
                self._partner_work[task] = total
            if _stat(task)[:1] == [b"R"]:
                work += interval
        return min(work, interval)

    def _poll_unlinked(self, processes: dict[int, list[str]], streams_device: int) -> None:
        """Adds up the open files that have no name, which a walk of the folder would miss."""
        sizes = {}
        for tasks in processes.values():
            for name in _list(tasks[-1] + "/fd"):
                try:
                    file = os.stat(f"{tasks[-1]}/fd/{name}")
                except OSError:
                    continue
                if (
                    stat.S_ISREG(file.st_mode)
                    and not file.st_nlink
                    and file.st_dev != streams_device
                ):
                    sizes[file.st_ino] = file.st_size
        self.unlinked_bytes = sum(sizes.values())
