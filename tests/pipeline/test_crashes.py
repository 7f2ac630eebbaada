"""Real processes, really killed."""

import errno
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import kohinga
from tests.helpers import contents, write_many
from transforms.storage.local import LocalStore
from transforms.storage.stores import open_store

# The job kills itself as it is about to make its Nth change to the corpus folder.
DIE_AT = """
import os, sys
import apache_beam, kohinga
from transforms.ingest import splits
splits.SMALLEST_GROUP = splits.GROUP_SPREAD = 1
kohinga.build(sys.argv[1], sys.argv[2] + "-warm", annotate=False)
for line in sys.stdin:
    out, left = line.split()[0], [int(line.split()[1])]
    if not (child := os.fork()):
        def count(event, arguments):
            path = str(arguments[0]) if event in ("os.rename", "os.remove") else ""
            if path.startswith(out) and os.path.lexists(path):
                left[0] -= 1
                if not left[0]:
                    os.kill(os.getpid(), 9)
        sys.addaudithook(count)
        kohinga.build(sys.argv[1] + "/../r.toml", out)
        os._exit(0)
    print(os.waitpid(child, 0)[1], flush=True)
"""


@pytest.mark.parametrize("stride", [4, pytest.param(1, marks=pytest.mark.slow)])
def test_kill_at_any_step_leaves_a_whole_snapshot(tmp_path, small_parts, stride):
    write_many(tmp_path / "in", 1, 3)
    (recipe := tmp_path / "r.toml").write_text('models = []\n[[sources]]\npath = "in"\n[output]\nkeep_snapshots = 1')
    kohinga.build(recipe, tmp_path / "old")
    write_many(tmp_path / "in", 1, 3, seed=1)
    kohinga.build(recipe, tmp_path / "new")
    old, new, seen = contents(tmp_path / "old"), contents(tmp_path / "new"), set()
    command = [sys.executable, "-c", DIE_AT, tmp_path / "in", tmp_path / "scratch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:
        for step in range(1, 100, stride):
            subprocess.run(["cp", "-a", tmp_path / "old", out := tmp_path / f"out{step}"], check=True)
            print(out, step, file=killer.stdin, flush=True)
            if (status := int(killer.stdout.readline())) == 0:
                break
            assert status == signal.SIGKILL
            assert contents(out) in (old, new)
            seen.add(contents(out) == new)
            kohinga.refresh(out)
            assert contents(out) == new
            assert len(list((out / "snapshots").iterdir())) == len(list((out / "staged").iterdir())) == 1
    assert step > 12 and seen == {False, True}


@pytest.fixture
def stalled_build(tmp_path):
    """A two-worker build that has started its workers. They are paused, so it cannot end by itself."""
    write_many(tmp_path / "in", 2, 400)
    for name in ("schemas.py", "transforms.py"):
        (tmp_path / name).write_text("raise SystemExit('shadowed')")
    command = [sys.executable, "-P", "-m", "kohinga", "build", "in", "--out", "out", "--workers", "2"]
    # A test run in the background inherits an ignored Ctrl-C.
    session = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, **session) as build:
        try:
            deadline = time.monotonic() + 200
            while not (len(workers := build.children(True)) == 2 and all(w.net_connections() for w in workers)):
                assert time.monotonic() < deadline and build.poll() is None
                time.sleep(0.01)
            for worker in workers:
                worker.suspend()
            yield build, workers
        finally:
            for process in [*workers, build]:
                if process.is_running():
                    process.kill()


def assert_gone(processes):
    _, alive = psutil.wait_procs(processes, timeout=30)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


@pytest.mark.parametrize("killed", [0, 1])
def test_a_killed_worker_fails_the_build_and_the_next_run_finishes(stalled_build, tmp_path, killed):
    build, workers = stalled_build
    listening = [c.laddr.ip for process in (build, *workers) for c in process.net_connections() if c.status == "LISTEN"]
    assert listening and set(listening) <= {"127.0.0.1", "::ffff:127.0.0.1"}
    with pytest.raises(kohinga.KohingaError, match="another run"):
        kohinga.build(tmp_path / "in", tmp_path / "out")
    workers[killed].kill()
    workers[1 - killed].resume()
    errors = build.communicate(timeout=30)[1]
    assert build.returncode == 1 and "a worker was killed" in errors and "Traceback" not in errors
    assert_gone(workers)
    assert kohinga.build(tmp_path / "in", tmp_path / "out").read == 800


def test_ctrl_c_leaves_no_process(stalled_build):
    build, workers = stalled_build
    os.killpg(build.pid, signal.SIGINT)
    errors = build.communicate(timeout=30)[1]
    assert build.returncode == 130 and "Traceback" not in errors
    assert_gone(workers)


def test_workers_end_with_a_killed_launcher_whose_lock_clears(stalled_build, tmp_path):
    build, workers = stalled_build
    for worker in workers:
        worker.resume()
    build.kill()
    build.wait()
    assert_gone(workers)
    with open_store(tmp_path / "out").locked():
        assert not (tmp_path / "out/current").exists()


def test_a_full_disk_is_one_line_and_loses_nothing(tmp_path, cli, monkeypatch):
    kohinga.build(write_many(tmp_path / "in", 1, 5), out := tmp_path / "out", annotate=False)
    before = contents(out)
    write_many(tmp_path / "in", 2, 5)
    create = LocalStore.create

    def create_on_full_disk(store, name):
        return open("/dev/full", "wb", buffering=0) if "/tokens-" in name else create(store, name)

    if not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    with monkeypatch.context() as patch:
        patch.setattr(LocalStore, "create", create_on_full_disk)
        result = cli("refresh", out)
    assert result.status == 1 and result.err.splitlines()[-1].endswith(os.strerror(errno.ENOSPC))
    assert contents(out) == before
    assert kohinga.refresh(out).changes["added"] == 5


def test_work_tried_twice_is_written_once(tmp_path, small_parts, mongo_uri):
    write_many(tmp_path / "in", 3, 8)
    kohinga.build(tmp_path / "in", tmp_path / "once")
    kohinga.build(
        tmp_path / "in", tmp_path / "twice", mongo=mongo_uri, beam_options=["--direct_runner_bundle_repeat=1"]
    )
    assert contents(tmp_path / "twice") == contents(tmp_path / "once")
    assert len(list((tmp_path / "twice/snapshots").iterdir())) == 1
