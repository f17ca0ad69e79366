"""The waits in a user's day: editing, stressing, generating, auditing and judging in bulk."""

import itertools
import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import ROOT, Command, Timer, build, paired, peak_bytes, run, tiny_cases, wall

EXCHANGES = 100_000
SUBMISSIONS = 20
SPECS = {
    "array": ("10⁶ integers", "n; a[n]; 1 <= n <= 1e6; 1 <= a <= 1e9"),
    "tree": (
        "a tree of 2·10⁵",
        "n; repeat n - 1 { u v }; 2 <= n <= 2e5; 1 <= u, v <= n; tree(u, v)",
    ),
    "graph": (
        "a graph of 2·10⁵",
        "n m; repeat m { u v }; 2 <= n <= 2e5; 1 <= m <= 2e5; 1 <= u, v <= n; simple(u, v)",
    ),
}
SUMS = """for _ in range(int(input())):
    input()
    print(sum(map(int, input().split())))
"""
BEST_SEGMENT = """#include <bits/stdc++.h>
int main() {
    int n;
    std::cin >> n;
    long long best = LLONG_MIN, run = 0, value;
    while (std::cin >> value) best = std::max(best, run = std::max(run, 0LL) + value);
    std::cout << best << "\\n";
}
"""


def editing(hardcase: str) -> Iterator[str]:
    tiny_cases(Path("three"), 3)
    text = "#include <bits/stdc++.h>\n" + Path("plain.cpp").read_text()
    edits = itertools.count()

    def after_an_edit(*command: str) -> Timer:
        def timer() -> float:
            Path("edited.cpp").write_text(f"{text}int edit = {next(edits)};\n")
            return run(command).wall

        return timer

    check = after_an_edit(hardcase, "check", "edited.cpp", "--tests=three")
    compiler = after_an_edit("g++", "-O2", "edited.cpp")
    work = "Edit a file with `<bits/stdc++.h>`, and `check` three samples"
    yield paired(work, check, "`g++ -O2` alone", compiler)
    reuse = [hardcase, "check", "edited.cpp", "--tests=corpus", "--reuse"]
    work = "`check --reuse` on the corpus, with nothing changed"
    yield paired(work, wall(*reuse), "the first run", after_an_edit(*reuse))


def packing(hardcase: str) -> Iterator[str]:
    Path("sums.py").write_text(SUMS)

    def for_a_thousand(most: int) -> Timer:
        def timer() -> float:
            spec = f"t; repeat t {{ n; a[n] }}; 1 <= t <= {most}; 1 <= n <= 100; 1 <= a <= 1e9"
            flags = ["--brute=sums.py", f"--spec={spec}", "--iterations=100", "--seed=1"]
            seconds = run([hardcase, "stress", "sums.py", *flags]).wall
            return 1000 * seconds / int(re.findall(r"holding (\d+)", Path("log").read_text())[0])

        return timer

    work = "`stress` in Python on a multi-test spec, for 1,000 tests"
    yield paired(work, for_a_thousand(10_000), "one test a run, also warm", for_a_thousand(1), 2)


def generating(hardcase: str) -> Iterator[str]:
    for kind in SPECS:
        yield from generating_one(hardcase, kind, build("inputs"))


def generating_one(hardcase: str, kind: str, peer: str) -> Iterator[str]:
    title, spec = SPECS[kind]
    flags = [f"--spec={spec}", "--jobs=1"]
    generate: Command = [hardcase, "generate", "--reference=/bin/uname", "--out=made", *flags]

    def sizes() -> list[int]:
        cases = json.loads(Path("made/manifest.json").read_text())["cases"]
        return [case["input_bytes"] for case in cases]

    def theirs() -> float:
        seconds = run([peer, "write", kind]).cpu
        os.replace("log", "peer.in")
        seconds += run([peer, "read", kind], Path("peer.in")).cpu
        return 1e7 * seconds / Path("peer.in").stat().st_size

    def ours() -> float:
        shutil.rmtree("made", ignore_errors=True)
        return 1e7 * run(generate).cpu / sum(sizes())

    yield paired(f"Generate and validate {title}, CPU for 10 MB", ours, "C++", theirs, 2)
    yield paired(
        "only validate it, CPU",
        lambda: run([hardcase, "validate", "peer.in", *flags]).cpu,
        "C++",
        lambda: run([peer, "read", kind], Path("peer.in")).cpu,
    )
    most = peak_bytes(generate)
    yield f"| memory | {most / 1e6:.0f} MB | the largest input: {max(sizes()) / 1e6:.1f} MB | |"


def verifying(hardcase: str) -> Iterator[str]:
    problem = ROOT / "testdata/specs/array"
    run([hardcase, "export", f"--problem={problem}", "--format=icpc-legacy", "--out=legacy"])
    run([hardcase, "export", f"--problem={problem}", "--format=icpc", "--out=current"])
    for package in "legacy", "current":
        for number in range(SUBMISSIONS - len(list(Path(package).glob("submissions/*/*")))):
            text = f"{BEST_SEGMENT}int copy = {number};\n"
            Path(f"{package}/submissions/accepted/copy{number}.cpp").write_text(text)

    def cold(*command: str | Path) -> Timer:
        def timer() -> float:
            shutil.rmtree("cold", ignore_errors=True)
            Path("cold").mkdir()
            return warm(*command)()

        return timer

    def warm(*command: str | Path) -> Timer:
        place = Path("cold").resolve()
        return wall("env", f"HARDCASE_CACHE_DIR={place}", f"TMPDIR={place}", *command)

    parts = ["config", "data", "validators", "submissions"]
    peers: dict[str, Command] = {
        "`verifyproblem`": ["verifyproblem", "legacy", "-j2", "-p", *parts],
        "`bt run`": ["bt", "run", "--problem=current", "--jobs=2", "--no-generate", "--no-bar"],
    }
    ours = [hardcase, "verify", "--problem=legacy"]
    mine = {"cold": cold(*ours)(), "warm": warm(*ours)()}
    mine["warm, with `--reuse`"] = warm(*ours, "--reuse")()
    for peer, command in peers.items():
        first, second = cold(*command)(), warm(*command)()
        for state, a in mine.items():
            b = first if state == "cold" else second
            work = f"`verify` with {SUBMISSIONS} submissions, {state}"
            yield f"| {work} | {a * 1000:,.0f} ms | {peer}: {b * 1000:,.0f} ms | {b / a:.1f}× |"


def scaling(hardcase: str) -> Iterator[str]:
    def cases(count: int) -> Command:
        tiny_cases(Path(f"cases{count}"), count)
        return [hardcase, "check", "plain", f"--tests=cases{count}", "--json=r.json"]

    def problems(count: int) -> Command:
        for number in range(1000, 1000 + count):
            problem = Path(f"archive{count}/{number}")
            tiny_cases(problem / "inputs", 5)
            (problem / "hardcase.toml").write_text(f'name = "Problem {number}"\n')
            for author in range(10):
                solution = Path(f"group{count}/author{author}/p{number}")
                solution.parent.mkdir(parents=True, exist_ok=True)
                solution.write_bytes(Path("plain").read_bytes() + bytes(solution))
                solution.chmod(0o755)
        return [hardcase, "check", f"group{count}", f"--problems=archive{count}", "--json=r.json"]

    for work, whole, tenth in [
        ("`check` on 50,000 cases", cases(50_000), cases(5_000)),
        ("`check` of 1,000 solutions on 100 problems", problems(100), problems(10)),
    ]:
        part, started = run(tenth).wall, time.perf_counter()
        most = peak_bytes(whole)
        seconds = time.perf_counter() - started
        own = f"{seconds * 1000:,.0f} ms, {most / 1e6:.0f} MB"
        peer = f"ten times a tenth: {part * 1e4:,.0f} ms"
        yield f"| {work} | {own} | {peer} | {10 * part / seconds:.1f}× |"


def conversing(hardcase: str) -> Iterator[str]:
    echo = build("echo")
    Path("talk").mkdir()
    Path("talk/1.in").write_text(f"{EXCHANGES}\n")

    def bare() -> float:
        started = time.perf_counter()
        pipe = subprocess.PIPE
        with subprocess.Popen([echo, "talk/1.in"], stdin=pipe, stdout=pipe) as interactor:
            subprocess.run([echo], stdin=interactor.stdout, stdout=interactor.stdin, check=True)
        return time.perf_counter() - started

    flags = [f"--interactor={echo}", "--tests=talk", "--time-limit=60s"]
    work = f"{EXCHANGES:,} exchanges with an interactor"
    yield paired(work, wall(hardcase, "check", echo, *flags), "bare pipes", bare)
