"""Progress on a terminal. It shows only once work has lasted long enough to be noticed."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

from judge.judging.events import Building, CaseJudged, Event, Judging, Progress, Stage, Step, silent
from judge.report import screen

_DELAY = 0.2
_FRAME = 0.1


class Status:
    """What some work is doing now, as its events report it. Any thread may read it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._begin("starting")

    def __call__(self, event: Event) -> None:
        match event:
            case Building(submission):
                self._begin(f"building {submission}")
            case Judging(submission, cases):
                self._begin(f"judging {submission}", cases)
            case CaseJudged(result):
                self._advance(f"{result.name} {result.verdict}")
            case Stage(text, total):
                self._begin(text, total)
            case Step(text):
                self._advance(text)

    @property
    def time(self) -> str:
        """How long the stage will still take or, until that can be told, how long it has taken."""
        total, done, spent = self.total, self.done, time.monotonic() - self._since
        if total and done >= 5 and spent > 1:
            return f"about {spent / done * max(total - done, 0):.0f} s left"
        return f"{spent:.0f} s"

    def _begin(self, text: str, total: int | None = None) -> None:
        self.text, self.total, self.done, self.last_step = text, total, 0, ""
        self._since = time.monotonic()

    def _advance(self, text: str = "") -> None:
        with self._lock:
            self.done += 1
            self.last_step = text


class _Live(Status):
    """`draw` shows the status, from a thread of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.over = threading.Event()

    def draw(self) -> None:
        if self.over.wait(_DELAY):
            return
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("dots", style="cyan")
        with Live(spinner, console=screen.console(), transient=True, auto_refresh=False) as live:
            while not self.over.is_set():
                spinner.text = Text(screen.one_line(self._status()), no_wrap=True)
                live.refresh()
                self.over.wait(_FRAME)

    def _status(self) -> str:
        total, done, parts = self.total, self.done, [self.text]
        if total:
            parts.append(f"{screen.bar(done / total, 16):·<16} {done:,}/{total:,}")
        elif done:
            parts.append(f"{done:,}")
        return "  ".join([*parts, self.time, self.last_step])


@contextlib.contextmanager
def live(wanted: bool = True) -> Iterator[Progress]:
    """Shows progress until the block ends, if it is wanted and the output is a terminal."""
    if not (wanted and sys.stdout.isatty()):
        yield silent
        return
    progress = _Live()
    drawer = threading.Thread(target=progress.draw)
    drawer.start()
    try:
        yield progress
    finally:
        progress.over.set()
        drawer.join()
