"""Running work in a child process, so that a hang or a crash costs only that work."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Timer
from typing import Any, TypeVar

from rowmill.errors import RowmillError

Result = TypeVar("Result")

# Each child is one of many, so libraries must not start a thread for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class OverTimeError(RowmillError):
    """The work was stopped at its time limit."""


class CrashError(RowmillError):
    """The process that did the work died, or the work raised an error that rowmill does not expect."""


class Worker:
    """One child process, started when it is first needed and again after it dies. For one thread at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, seconds: float, function: Callable[..., Result], *args: Any) -> Result:
        """Call a module-level function in the child. A `RowmillError` there is raised here."""
        if self._process is None or self._process.poll() is not None:
            self.close()
            # Not multiprocessing, which would run the caller's script again and is barred in a Dask worker.
            environment = {**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        process, late = self._process, Event()
        assert process.stdin and process.stdout

        def stop() -> None:
            late.set()
            process.kill()

        timer = Timer(seconds, stop)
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

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            with suppress(OSError), process:
                pass


def serve() -> None:
    """The child's loop. It ends when the parent does, since its input then closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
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
