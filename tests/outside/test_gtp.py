"""Outside engines as agents: GRhino, Tavola's own engine, and one that misbehaves."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest


def mock(log, fault="", timeout=30):
    return f"gtp:timeout={timeout} '{sys.executable}' '{Path(__file__).with_name('mock_engine.py')}' '{log}' {fault}"


def pids(log):
    return Path(f"{log}.pids").read_text().split()


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def have_ended(log):
    states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids(log))], capture_output=True, check=False)
    return all(state.startswith(b"Z") for state in states.stdout.split())


def test_a_whole_othello_match_against_grhino_has_no_forfeit(tavola, tmp_path):
    rhino = shutil.which("gtp-rhino") or "/usr/games/gtp-rhino"
    path = tmp_path / "games.jsonl"
    result = tavola("match", "othello", f"gtp:{rhino} -l 1", "mcts:sims=20", "--seed", 1, "--records", path)
    assert (result["games"], result["forfeits"]) == (100, [])
    assert result["score"] > 0.7
    passers = {
        game["players"][number % 2]
        for game in records(path)
        for number, step in enumerate(game["steps"])
        if step == "pass"
    }
    assert len(passers) == 2, "both sides should have had to pass"


def test_tavolas_engine_is_an_agent_in_every_game(tavola, binary):
    for spec in [game["name"] for game in tavola("games")] + ["hex:size=2,swap=true", "konane:files=4,ranks=6"]:
        engine = f"gtp:'{binary}' engine {spec} --agent random --seed 1"
        result = tavola("match", spec, engine, "random", "--games", 2, "--seed", 1)
        assert (result["games"], result["forfeits"]) == (2, []), spec


def refusal(binary, *arguments):
    done = subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def test_an_engine_that_never_makes_a_move_is_an_error(binary):
    assert "never made a move" in refusal(binary, "match", "hex:size=4", "random", "gtp:false", "--sprt", "0,10")
    assert "unsupported game" in refusal(binary, "match", "tablut", f"gtp:'{binary}' engine gomoku:size=9", "random")


def test_an_engine_may_make_a_shot_that_is_not_on_the_menu(binary, tmp_path):
    shot = "x1.23a87.65f43.2"
    script = (
        f"import sys\nfor line in sys.stdin: print('= {shot}' if 'genmove' in line else '=', end='\\n\\n', flush=True)"
    )
    (tmp_path / "engine.py").write_text(script)
    engine, path = f"gtp:'{sys.executable}' '{tmp_path}/engine.py'", tmp_path / "games.jsonl"
    # The engine forfeits once a man lies where it puts the striker, and the records are written all the same.
    subprocess.run(
        [binary, "match", "carrom", engine, "random", "--games=2", "--seed=1", "--records", path], check=False
    )
    assert any(shot in game["steps"] for game in records(path))


def test_a_swap_is_allowed_as_mohex_needs_and_told_as_hexgui_tells_it(tavola, tmp_path):
    log = tmp_path / "log"
    tavola("analyse", "-", "--agent", mock(log), stdin="hex:size=5,swap=true b4 swap c3")
    told = ["boardsize 5 5", "known_command param_game", "param_game allow_swap 1"]
    told += ["clear_board", "play white d2", "play black c3", "genmove white", "quit"]
    assert log.read_text().splitlines()[1:] == told
    assert tavola("analyse", "-", "--agent", mock(log, "swap"), stdin="hex:size=5,swap=true b4")["best"] == "swap"


def test_an_engine_is_told_its_clock_in_the_first_form_that_it_takes(tavola, tmp_path):
    log = tmp_path / "log"
    assert tavola("match", "hex:size=5", mock(log), "random", "--games", 1, "--clock", "600+0.5")["forfeits"] == []
    told = [line for line in log.read_text().splitlines() if "time" in line]
    assert told[:3] == ["kata-time_settings fischer 600.000 0.5", "time_settings 600.000 0 0", "time_settings 600 0 0"]
    assert told[3:5] == ["time_left black 600.000 0", "time_left black 600 0"]
    assert len(told) == 4 + log.read_text().count("genmove")


def test_an_engine_is_started_once_for_each_thread_and_then_told_to_quit(tavola, tmp_path):
    log = tmp_path / "log"
    result = tavola("match", "hex:size=4", mock(log), "random", "--games", 40, "--threads", 2)
    assert result["forfeits"] == []
    assert log.read_text().count("quit") == len(pids(log)) <= 2
    wait_until(lambda: have_ended(log))


@pytest.mark.parametrize(
    ("fault", "timeout", "reason"),
    [
        ("hang", 2, "within its timeout of 2 s"),
        ("die", 30, "(exit status: 1), saying: out of cheese"),
        ("illegal", 30, "an illegal step, `z99`"),
        ("refuse", 30, "it refused `genmove"),
        ("babble", 30, "`hello`, which is not GTP"),
        ("flood", 30, "more than 65536 bytes"),
    ],
)
def test_a_faulty_engine_forfeits_with_the_reason_and_leaves_no_process(tavola, tmp_path, fault, timeout, reason):
    log, path = tmp_path / "log", tmp_path / "games.jsonl"
    engine = mock(log, f"{fault} 2", timeout)
    result = tavola("match", "hex:size=5", engine, "random", "--games", 6, "--threads", 1, "--records", path)
    assert (result["games"], [forfeit["game"] for forfeit in result["forfeits"]]) == (4, [1])
    assert len(records(path)) == 6 and reason in records(path)[0]["forfeit"]
    wait_until(lambda: have_ended(log))


def test_a_resignation_is_a_loss_and_no_forfeit(tavola, tmp_path):
    path = tmp_path / "games.jsonl"
    result = tavola("match", "hex:size=5", mock(tmp_path / "log", "resign"), "random", "--games", 2, "--records", path)
    assert (result["losses"], result["forfeits"]) == (2, [])
    assert all(game["resigned"] for game in records(path))


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL])
def test_no_engine_outlives_a_ladder_that_is_stopped_and_none_is_blamed(tavola, binary, tmp_path, sign):
    log = tmp_path / "log"
    command = [binary, "ladder", "hex:size=5", mock(log, "hang", 90), "--out", tmp_path / "ladder", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: log.exists() and "hanging" in log.read_text())
        process.send_signal(sign)
        assert process.wait(60) == (0 if sign == signal.SIGINT else -sign)
    wait_until(lambda: have_ended(log))
    assert tavola("ladder", tmp_path / "ladder")["games"] == 0


def test_a_command_meets_no_shell(binary, tmp_path):
    refusal(binary, "match", "hex:size=3", f"gtp:echo $(touch {tmp_path}/a) ; touch {tmp_path}/b", "random")
    assert list(tmp_path.iterdir()) == []
