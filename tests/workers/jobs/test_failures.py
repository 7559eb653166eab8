"""No accepted job is lost or run twice at once, whatever is killed."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from graphstore.operations import jobs
from tests.waiting import eventually
from whipgraph import services
from workers.engine import recovery
from workers.engine.app import announce
from workers.engine.client import follow, run_job, submit
from workers.engine.processes import live_workers
from workers.errors import JobError, RequestError
from workers.storage import Storage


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
        eventually(lambda: pids <= {worker.pid for worker in live_workers(self.settings)})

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


def kill_service(settings, name):
    os.kill(services.states(settings)[name].pid, signal.SIGKILL)
    eventually(lambda: services.states(settings)[name].state == "died")


def test_a_client_gives_up_without_a_worker_and_the_job_is_kept(crew, settings, gate):
    crew.have(0)
    gate.open()
    id = submit(settings, "gate", gate.params)
    with pytest.raises(JobError, match=f"No worker serves the queue default.*Job {id} is kept"):
        follow(settings.model_copy(update={"lease_seconds": 0.1}), id)
    crew.have(2)
    assert [follow(settings, id)] == gate.starts()


def test_children_run_side_by_side_and_leave_nothing_behind(crew, settings, graph, gate):
    crew.have(2)
    id = submit(settings, "gates", gate.params | {"names": ["a", "b"]})
    eventually(lambda: gate.starts("a") and gate.starts("b"))
    assert id in Storage(settings).names("scratch")
    steps = []

    def progress(*step):
        steps.append(step)
        gate.open()

    pids = follow(settings, id, progress)
    assert pids == gate.starts("a") + gate.starts("b") and pids[0] != pids[1]
    assert steps[0][0] in ("at the gate (2 tasks left)", "waiting for a worker on the queue default")
    assert graph.read("MATCH (j:Job) RETURN j") == []
    eventually(lambda: id not in Storage(settings).names("scratch"))


def test_a_childs_failure_reaches_the_client(crew, settings, graph):
    crew.have(2)
    assert run_job(settings, "invert-all", {"numbers": [4, 2, 4]}) == [0.25, 0.5, 0.25]
    with pytest.raises(JobError, match="invert failed: ZeroDivisionError"):
        run_job(settings, "invert-all", {"numbers": [1, 0, 2]})
    with pytest.raises(RequestError, match=r"^no negative numbers$"):
        run_job(settings, "invert-all", {"numbers": [-1]})


def test_a_redelivered_job_does_not_run_twice(crew, settings, graph, gate):
    crew.have(2)
    id = submit(settings, "gate", gate.params)
    eventually(gate.starts)
    for _ in range(3):
        announce(settings, jobs.get(graph, id))
    # The idle worker takes messages in order, so by the end of this job it has seen the repeats.
    assert run_job(settings, "invert", {"number": 2}) == 0.5
    gate.open()
    assert [follow(settings, id)] == gate.starts()


def test_jobs_outlive_redis(crew, settings, gate):
    crew.have(2)
    running = submit(settings, "gate", gate.params)
    eventually(gate.starts)
    kill_service(settings, "redis")
    unannounced = submit(settings, "invert", {"number": 4})
    with pytest.raises(JobError, match="Redis does not answer"):
        follow(settings.model_copy(update={"lease_seconds": 0.1}), unannounced)
    services.ensure(settings, redis=True)
    assert follow(settings, unannounced) == 0.25
    gate.open()
    assert [follow(settings, running)] == gate.starts()


def test_work_that_ends_while_neo4j_is_down_is_kept(crew, settings, gate):
    crew.have(2)
    id = submit(settings, "gate", gate.params)
    eventually(gate.starts)
    kill_service(settings, "neo4j")
    gate.open()
    services.ensure(settings)
    assert [follow(settings, id)] == gate.starts()


def test_another_worker_takes_over_from_a_killed_one(crew, settings, gate):
    crew.have(2)
    id = submit(settings, "gate", gate.params)
    [first] = eventually(gate.starts)
    crew.kill(first)
    gate.open()
    assert follow(settings, id) != first
    assert len(gate.starts()) == 2


def test_cancelling_stops_the_worker_that_runs_a_child(crew, settings, graph, gate, cli):
    crew.have(1)
    id = submit(settings, "gates", gate.params | {"names": ["a", "b"]})
    eventually(lambda: gate.starts("a") or gate.starts("b"))
    cli("cancel", id)
    eventually(lambda: not crew.alive())
    with pytest.raises(JobError, match="cancelled"):
        follow(settings, id)
    assert len(gate.starts("a") + gate.starts("b")) == 1


def test_a_frozen_worker_on_another_machine_loses_its_lease(crew, settings, graph, gate, tmp_path):
    crew.have(0)
    far = crew.start(home=tmp_path / "far away")
    id = submit(settings, "gate", gate.params)
    eventually(gate.starts)
    impatient = settings.model_copy(update={"lease_seconds": 0.1})
    # Frozen inside a heartbeat it would hold the job's lock, so the test holds that lock as it freezes.
    with graph.session() as session, session.begin_transaction() as tx:
        tx.run("MATCH (j:Job {id: $id}) SET j.step = j.step", id=id).consume()
        far.send_signal(signal.SIGSTOP)
    recovery.recover(settings, graph, None)
    assert jobs.get(graph, id).state == "running"
    eventually(lambda: recovery.recover(impatient, graph, None) or jobs.get(graph, id).state == "queued")
    far.send_signal(signal.SIGCONT)
    assert far.wait(timeout=120) == 1


def test_a_job_that_always_kills_its_worker_fails(crew, settings, graph):
    crew.have(0)
    id = submit(settings, "deadly", {})
    for process in [crew.start() for _ in range(recovery.MOST_INTERRUPTIONS)]:
        assert process.wait(timeout=120) == -signal.SIGKILL
    recovery.recover(settings, graph, None)
    with pytest.raises(JobError, match="deadly was interrupted 3 times: its worker died"):
        follow(settings, id)
