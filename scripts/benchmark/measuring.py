"""Timing commands, and the rows of the table."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAIRS = 5

Command = Sequence[str | Path]
Timer = Callable[[], float]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float


def run(command: Command, stdin: Path | None = None, allowed: Sequence[int] = (0,)) -> Cost:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with open(stdin or os.devnull, "rb") as source, open("log", "wb") as log:
        started = time.perf_counter()
        code = subprocess.call(command, stdin=source, stdout=log, stderr=log)
        wall = time.perf_counter() - started
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if code not in allowed:
        sys.exit(f"{command} exited with {code}:\n{Path('log').read_text()[-2000:]}")
    return Cost(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def paired(work: str, ours: Timer, peer: str, theirs: Timer, count: int = PAIRS) -> str:
    """The two sides take turns after a warm-up, so that a drift in load falls on both."""
    pairs = [(ours(), theirs()) for _ in range(count + 1)][1:]
    mine, other = (statistics.median(side) * 1000 for side in zip(*pairs, strict=True))
    ratio = statistics.median(b / a for a, b in pairs)
    return f"| {work} | {mine:,.1f} ms | {peer}: {other:,.0f} ms | {ratio:.1f}× |"


def wall(*command: str | Path) -> Timer:
    return lambda: run(command).wall


def oj_attempts(command: str, count: int) -> float:
    """oj ends only at a failure, so it is stopped when it has made as many attempts."""
    hack = [f"--hack-actual={command}", f"--hack-expected={command}", "./generator"]
    started = time.perf_counter()
    with subprocess.Popen(["oj", "generate-input", *hack], stdout=subprocess.PIPE) as oj:
        last = f" {count + 1}-th attempt".encode()
        if not any(last in line for line in oj.stdout or []):
            sys.exit("oj ended early")
        oj.kill()
    return time.perf_counter() - started


def peak_bytes(command: Command) -> int:
    """GNU time is small, so the figure that its child inherits from it is too."""
    run(["/usr/bin/time", "-qf%M", "-opeak", *command])
    return int(Path("peak").read_text()) * 1024


def peak(work: str, commands: Sequence[Command]) -> str:
    return f"| {work} | {max(map(peak_bytes, commands)) / 1e6:.1f} MB | | |"


def build(name: str) -> str:
    """Compiles one of the programs beside this file, and returns the command that runs it."""
    run(["g++", "-O2", Path(__file__).with_name(f"{name}.cpp"), "-o", name])
    return f"./{name}"


def tiny_cases(folder: Path, count: int) -> None:
    """Distinct, because the package tools skip a case that they have seen."""
    folder.mkdir(parents=True)
    for number in range(count):
        cells = " ".join(f"{number:016b}")
        (folder / f"{number}.in").write_text(f"2 16\n{'0 ' * 15}0\n{cells}\n1 1 1 1 1 16\n")
        (folder / f"{number}.out").write_text("15\n")
