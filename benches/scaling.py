"""Does ten times the work take ten times the CPU time, and does training's memory stay flat? Linux only.

python benches/scaling.py target/release/tavola records ladder
python benches/scaling.py target/release/tavola training --minutes 50
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

# With nothing left to follow the age, any growth in memory or cost is a fault.
STEADY = """spec = "hex:size=5"
network = { hidden = 64, channels = 16, blocks = 1, patterns = true }
self_play = { sims = 20, round = 1024 }
learner = { growth_steps = 0, window = 10000, batch = 128 }
"""


def measure(label: str, binary: str, *arguments: object) -> None:
    """Prints the CPU time and the peak memory of a command."""
    command = ["/usr/bin/time", "-f", "%U %S %M", binary, *map(str, arguments), "--json"]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    print(f"{label:<42} {user + system:7.2f} s {kilobytes / 1000:7.1f} MB", flush=True)


def records(binary: str, folder: Path) -> None:
    played, path = folder / "played.jsonl", folder / "records.jsonl"
    match = [binary, "match", "othello", "random", "random", "--games", "1000", "--seed", "1", "--records", str(played)]
    subprocess.run(match, capture_output=True, check=True)
    for thousands in (10, 100):
        path.write_text(played.read_text() * thousands)
        measure(f"replay {thousands},000 games of Othello", binary, "replay", path)


def ladder(binary: str, folder: Path) -> None:
    """The agents' budgets have nearly the same mean in both pools, so that a game costs the same."""
    for count in (10, 100):
        agents, out = [f"mcts:sims={sims}" for sims in range(2, 102)[50 // count :: 100 // count]], folder / str(count)
        settings = ["--games", 200 * count, "--top", 10, "--seed", 1, "--threads", 1, "--out", out]
        measure(f"rate {len(agents)} agents, 200 games for each", binary, "ladder", "hex:size=5", *agents, *settings)
        measure(f"open and report {len(agents)} agents", binary, "ladder", out, "--games", 0)


def training(binary: str, folder: Path, what: str | None, minutes: float) -> None:
    """One run, looked at after each tenth of its time."""
    config, run, log = folder / "steady.toml", folder / "run", folder / "log"
    config.write_text(STEADY)
    command = [binary, "train", what or str(config), "--out", str(run), "--threads", "1", "--minutes", str(2 * minutes)]
    print("minutes   CPU s   games  memory MB  disk MB  files")
    with log.open("w") as said, subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=said) as process:
        try:
            for tenth in range(1, 11):
                time.sleep(6 * minutes)
                status = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
                seconds = (int(status[11]) + int(status[12])) / os.sysconf("SC_CLK_TCK")
                memory = int(status[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6
                games = log.read_text().rpartition(" games ")[0].rpartition(" ")[2]
                sizes = subprocess.run(["find", run, "-type", "f", "-printf", "%s "], capture_output=True, check=False)
                disk, files = sum(map(int, sizes.stdout.split())) / 1e6, len(sizes.stdout.split())
                print(f"{minutes * tenth / 10:7.1f} {seconds:7.0f} {games:>7} {memory:10.1f} {disk:8.1f} {files:6}")
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("parts", nargs="+", choices=["records", "ladder", "training"])
    parser.add_argument("--train", metavar="SPEC|CONFIG", help="in place of a small network that does not grow")
    parser.add_argument("--minutes", type=float, default=50)
    arguments = parser.parse_args()
    for part in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            if part == "training":
                training(arguments.binary, Path(folder), arguments.train, arguments.minutes)
            else:
                {"records": records, "ladder": ladder}[part](arguments.binary, Path(folder))


if __name__ == "__main__":
    main()
