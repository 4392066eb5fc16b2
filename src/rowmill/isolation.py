"""Running work in a child process, so that a hang or a crash costs only that work."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import TIMEOUT_MAX, Event, Lock, Thread, Timer
from typing import Any, TypeVar

from rowmill.errors import RowmillError

Result = TypeVar("Result")

# Each child is one of many, so libraries must not start a thread for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_PROGRAM = f"from {__name__} import serve; serve({{}})"
# The terminal's Ctrl-C is for the parent, which ends its children. One that got it would print a traceback.
_DEAF_TO_CTRL_C: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
_PREPARING_SECONDS = 300
_PARENT_CHECK_SECONDS = 1


class OverTimeError(RowmillError):
    """The work was stopped at its time limit."""


class CrashError(RowmillError):
    """The process that did the work died, or the work raised an error that rowmill does not expect."""


class Workers:
    """Lends each of `count` workers to one thread at a time. At most so many threads may ask at once."""

    def __init__(self, count: int, prepare: Callable[[], object] | None = None) -> None:
        self._all = [Worker(prepare) for _ in range(count)]
        self._idle = list(self._all)

    @contextmanager
    def borrowed(self) -> Iterator["Worker"]:
        worker = self._idle.pop()  # The last one used, which has the model loaded.
        try:
            yield worker
        finally:
            self._idle.append(worker)

    def close(self) -> None:
        """End the work in flight, and refuse any more."""
        for worker in self._all:
            worker.abandon()
        for worker in list(self._idle):  # A busy one is closed by its own thread, when it finds its process dead.
            worker.close()


class Worker:
    """One child process, started when it is first needed and again after it dies.

    It is for one thread at a time, but any thread may `abandon` it. Each new process first calls `prepare`, a
    module-level function, so that loading a model does not count against the time of the first piece of work.
    """

    def __init__(self, prepare: Callable[[], object] | None = None) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._prepare = prepare
        self._starting, self._is_abandoned = Lock(), False

    def run(self, seconds: float, function: Callable[..., Result], *args: Any) -> Result:
        """Call a module-level function in the child. A `RowmillError` there is raised here."""
        process = self._process
        if process is None or process.poll() is not None:
            process = self._start()
            if self._prepare:
                self._call(process, _PREPARING_SECONDS, self._prepare, ())
        return self._call(process, seconds, function, args)

    def _start(self) -> "subprocess.Popen[bytes]":
        self.close()
        # Not multiprocessing, which would run the caller's script again and is barred in a Dask worker.
        environment = {**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        command = [sys.executable, "-P", "-c", _PROGRAM.format(os.getpid())]
        with self._starting:
            if self._is_abandoned:
                raise InterruptedError("the work was stopped")
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, **_DEAF_TO_CTRL_C
            )
            return self._process

    def _call(
        self, process: "subprocess.Popen[bytes]", seconds: float, function: Callable[..., Result], args: Any
    ) -> Result:
        late = Event()
        assert process.stdin and process.stdout

        def stop() -> None:
            late.set()
            process.kill()

        timer = Timer(min(seconds, TIMEOUT_MAX), stop)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump((function, args), process.stdin)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as lost:
            self.close()
            if late.is_set():
                raise OverTimeError(f"the work took more than {seconds:g} seconds, which is the limit") from lost
            raise CrashError(f"the worker process died with status {process.returncode}") from lost
        finally:
            timer.cancel()
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    def abandon(self) -> None:
        """End the process now, whatever it is doing, and start no other."""
        with self._starting:
            self._is_abandoned = True
            if process := self._process:
                process.kill()

    def close(self) -> None:
        """End the process. More work starts another."""
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            with suppress(OSError), process:
                pass


def serve(parent: int) -> None:
    """The child's loop. It ends when the parent does: if idle since its input closes, and if busy by watching."""
    Thread(target=_end_with_parent, args=(parent,), daemon=True).start()
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            function, args = pickle.load(requests)
            reply: tuple[Any, Exception | None]
            try:
                reply = function(*args), None
            except RowmillError as error:
                reply = None, error
            except Exception as error:
                reply = None, CrashError(f"{type(error).__name__}: {error}")
            pickle.dump(reply, replies)
            replies.flush()
    os._exit(0)


def _end_with_parent(parent: int) -> None:
    if sys.platform == "win32":
        # There `getppid` never changes, and in a virtual environment it names a launcher.
        import _winapi

        with suppress(OSError):  # It has ended already.
            _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
    else:
        first = os.getppid()
        while os.getppid() == first:
            time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)
