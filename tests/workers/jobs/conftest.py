import subprocess
import sys
from pathlib import Path

import pytest

from tests.waiting import eventually
from whipgraph import services
from workers.engine.processes import live_workers


class Crew:
    """Worker processes that know the toy tasks. They last from test to test, since each is slow to start."""

    def __init__(self, settings):
        self.settings = settings
        self.processes = []

    def start(self, **overrides):
        command = [sys.executable, Path(__file__).with_name("toy_tasks.py"), "default"]
        environment = self.settings.model_copy(update=overrides).environment()
        self.processes.append(subprocess.Popen(command, env=environment, stdin=subprocess.PIPE))
        return self.processes[-1]

    def alive(self):
        return [process for process in self.processes if process.poll() is None]

    def have(self, count):
        for process in self.alive()[count:]:
            self.kill(process.pid)
        while len(self.alive()) < count:
            self.start()
        pids = {process.pid for process in self.alive()}
        eventually(
            lambda: not pids or pids <= {worker.pid for worker in live_workers(self.settings, limit=count)}
        )

    def kill(self, pid):
        process = next(process for process in self.processes if process.pid == pid)
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def crew(session_settings):
    services.stop(session_settings, ["worker"])
    crew = Crew(session_settings)
    yield crew
    for process in crew.processes:
        process.kill()
        process.wait()


class Gate:
    def __init__(self, folder):
        self.folder = folder
        self.params = {"folder": str(folder)}

    def starts(self, name="gate"):
        path = self.folder / name
        return [int(pid) for pid in path.read_text().split()] if path.exists() else []

    def open(self):
        (self.folder / "open").touch()


@pytest.fixture
def gate(tmp_path, graph):
    gate = Gate(tmp_path)
    yield gate
    gate.open()
