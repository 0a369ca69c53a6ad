import signal
import subprocess
import sys

import pytest

import tavola

# Ctrl-C comes from a thread, a moment into the call. A call that ignored it would run into the test's timeout.
PROGRAM = """
import os, signal, sys, threading, time, tavola
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer({delay}, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    # Work that had only been left behind would go on using the processor.
    for _ in range(60):
        used = time.process_time()
        time.sleep(0.25)
        if time.process_time() - used < 0.01:
            print(tavola.match("hex:size=3", "random", "random", games=2)["games"])
            break
"""


def interrupt(call, folder, delay=0.3):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM.format(call=call, delay=delay)], cwd=folder, capture_output=True, timeout=60
    )
    assert (done.returncode, done.stdout.strip()) == (0, b"2"), done.stderr


@pytest.mark.parametrize(
    "call",
    [
        "tavola.match('hex', 'mcts', 'mcts', games=10**8)",
        "tavola.match('hex', 'mcts:ms=600000', 'random')",
        "tavola.match('hex', lambda position: time.sleep(600), 'random')",
        "tavola.Agent('mcts:ms=600000', 'hex').analyse(tavola.Position('hex'))",
        "tavola.gym_env('hex', 'mcts:ms=600000', side=1).reset()",
        "tavola.solve('hex', budget=32)",
    ],
)
def test_ctrl_c_ends_a_call_and_python_goes_on(call, tmp_path):
    interrupt(call, tmp_path)


@pytest.mark.filterwarnings("ignore")
def test_an_interrupted_ladder_keeps_its_games(tmp_path):
    interrupt("tavola.ladder('hex:size=4', 'mcts:sims=5', minutes=60, top=0, out='kept')", tmp_path, delay=2)
    assert tavola.ladder(tmp_path / "kept", games=0)["games"] > 0


def test_an_interrupted_run_is_saved(tmp_path):
    interrupt("tavola.train('hex:size=3', minutes=60, out='run', threads=1)", tmp_path, delay=2)
    assert tavola.train("hex:size=3", games=1, out=tmp_path / "run")["games"] > 1


def test_ctrl_c_ends_the_command():
    with subprocess.Popen(
        [sys.executable, "-m", "tavola", "replay", "-", "--json"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"hex d4\n")
        process.stdin.flush()
        assert b"d4" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == -signal.SIGINT


def test_the_command_exits_with_2_for_bad_input():
    done = subprocess.run([sys.executable, "-m", "tavola", "rules", "otelo"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "did you mean `othello`" in done.stderr
