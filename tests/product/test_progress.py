"""Long work shows on a terminal that it is going on."""

import io
import sys
import threading

import pytest

from rowmill.cli import options


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("stage", "shown"), [(None, "Working"), ("pages", "Pages")])
def test_work_that_tells_of_no_stage_gets_a_bar_after_a_while(monkeypatch, stage, shown):
    timers = []
    monkeypatch.setattr(options, "Timer", lambda *given: timers.append(threading.Timer(*given)) or timers[0])
    monkeypatch.setattr(options, "_SILENT_SECONDS", 600)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    with options.staged_progress() as report:
        assert not terminal.getvalue()
        if stage:
            report(stage, 1, 3)
        timers[0].function()
    assert [word for word in ("Working", "Pages") if word in terminal.getvalue()] == [shown]
