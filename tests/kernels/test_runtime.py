import os
import signal
import subprocess
import sys
import textwrap
import threading
import time

import pytest

from ductda.errors import LimitError
from ductda.kernels.job import Job, Stopped

KERNELS = """
from ductda.kernels.jit import kernel, poll
from helpers.steps import step

@kernel
def answer():
    return step()

@kernel
def spin(stop):
    while True:
        poll(stop)
"""
STEP = "from ductda.kernels.jit import helper\n@helper\ndef step():\n    return {}\n"


def job(**options):
    return Job(**{"threads": 2, "memory": None, "advice": "Ask for less.", **options})


@pytest.fixture
def python(tmp_path):
    """Start a script beside a module of two tiny kernels, with a cache of its own."""
    (tmp_path / "tiny.py").write_text(KERNELS)
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers/steps.py").write_text(STEP.format(1))
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    environment.pop("NUMBA_CACHE_DIR", None)

    def start(script, quiet=False):
        prelude = (
            "import tiny\nfrom ductda.kernels.job import Job\n"
            f"job = Job(threads=2, memory=None, advice='', quiet={quiet})\n"
        )
        return subprocess.Popen(
            [sys.executable, "-B", "-c", prelude + textwrap.dedent(script)],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


def test_map_keeps_the_order_and_stays_off_the_main_thread():
    results = job().map(lambda i: (i, threading.current_thread()), range(20))
    assert [i for i, _ in results] == list(range(20))
    assert threading.main_thread() not in {thread for _, thread in results}


def test_a_failure_stops_the_other_workers_and_is_the_one_reported():
    work = job()

    def task(fails):
        if fails:
            raise LimitError("too much")
        while not work.stop[0]:
            time.sleep(0.01)
        raise Stopped

    with pytest.raises(LimitError, match="too much"):
        work.map(task, [False, True])


def test_freed_arrays_return_to_the_budget():
    work = job(memory=1000)
    array = work.empty(200)
    with pytest.raises(LimitError, match="Ask for less"):
        work.share(2).empty(100)
    del array
    assert len(work.empty(250)) == 250


def test_importing_the_entry_point_does_not_import_numba():
    script = "import sys, ductda.kernels.homology; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_compilation_is_announced_cached_and_renewed(python, tmp_path):
    # A file in the place of __pycache__ makes the folder unusable for the cache, even to root.
    (tmp_path / "__pycache__").touch()
    script = "print(job.run(tiny.answer))"
    output, errors = python(script).communicate()
    assert (output, errors.count("Compiling")) == ("1\n", 1)
    assert python(script).communicate() == ("1\n", "")
    (tmp_path / "unrelated.py").write_text(STEP.format(3))
    assert python(f"import unrelated; {script}").communicate() == ("1\n", "")
    (tmp_path / "helpers/steps.py").write_text(STEP.format(2))
    assert python(script, quiet=True).communicate() == ("2\n", "")


def test_a_damaged_or_unwritable_cache_only_costs_a_compilation(python):
    output, errors = python("""
        import importlib, resource
        from pathlib import Path

        def was_cached():
            answer = importlib.reload(tiny).answer
            assert job.run(answer) == 1
            return bool(answer.stats.cache_hits)

        def flipped(data):
            return data[:400] + bytes(byte ^ 1 for byte in data[400:500]) + data[500:]

        was_cached()
        for pattern in ("*.nbc", "*.nbi"):
            for damage in (lambda data: b"", lambda data: data[: len(data) // 2], flipped):
                [file] = Path("__pycache__").glob(pattern)
                file.write_bytes(damage(file.read_bytes()))
                was_cached()
                print(was_cached())
        file.unlink()
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        print(was_cached(), was_cached())
    """).communicate()
    assert output.split() == ["True"] * 6 + ["False"] * 2, errors


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_an_endless_kernel(python):
    process = python("""
        import signal, numba
        signal.signal(signal.SIGINT, signal.default_int_handler)
        tiny.spin.compile((numba.typeof(job.stop),))
        try:
            job.run(lambda: (print("spinning", flush=True), tiny.spin(job.stop)))
        except KeyboardInterrupt:
            print("interrupted")
    """)
    try:
        assert process.stdout.readline() == "spinning\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30) == ("interrupted\n", "")
    finally:
        process.kill()
