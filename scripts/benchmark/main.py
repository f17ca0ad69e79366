"""The measurements behind benchmark.sh. Arguments: the binary, and optionally sections to run."""

import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import ROOT, Command, oj_attempts, paired, peak, run, tiny_cases, wall
from warming import warming
from workflows import conversing, editing, generating, packing, scaling, verifying

BUILT_IN = "--problem=rectangle-escape"
TINY_CASES = 500
STRESS_ITERATIONS = 500

GENERATOR = r"""
#include <stdio.h>
#include <unistd.h>
int main(void) {
    printf("2 12\n0");
    for (int bit = 0, bits = getpid(); bit < 23; bit++) printf(" %d", bits >> bit & 1);
    puts("\n1 1 1 1 2 12");
}
"""


def solving(hardcase: str) -> Iterator[str]:
    manifest = json.loads(Path("corpus/manifest.json").read_text())
    every = [Path(f"corpus/{case['name']}.in") for case in manifest["cases"]]
    full = [path for path in every if path.read_bytes().startswith(b"1000 1000\n")]

    def total(command: Command, inputs: list[Path]) -> Callable[[], float]:
        return lambda: sum(run(command, path).cpu for path in inputs)

    def generate() -> float:
        shutil.rmtree("fresh", ignore_errors=True)
        return run([hardcase, "generate", BUILT_IN, "--out", "fresh"]).cpu

    work = f"`solve` on the {len(full)} cases of 1000×1000, CPU"
    yield paired(
        work, total([hardcase, "solve", BUILT_IN], full), "plain C++", total(["./plain"], full)
    )
    yield peak("`solve`, peak memory", [[hardcase, "solve", BUILT_IN, path] for path in full])
    work = "`generate`, whole corpus, CPU"
    yield paired(work, generate, "plain C++ only solving it", total(["./plain"], every))


def checking(hardcase: str) -> Iterator[str]:
    tiny_cases(Path("tiny"), TINY_CASES)
    tiny_cases(Path("one"), 1)
    run([hardcase, "export", BUILT_IN, "--format=icpc", "--only=statement-01", "--out=package"])
    shutil.rmtree("package/submissions")
    Path("package/submissions/accepted").mkdir(parents=True)
    shutil.copy("plain.cpp", "package/submissions/accepted")
    for path in Path("tiny").iterdir():
        shutil.copy(path, Path("package/data/secret", path.name.replace(".out", ".ans")))

    def check(tests: str, jobs: int = 1) -> Callable[[], float]:
        flags = [BUILT_IN, f"--tests={tests}", f"--jobs={jobs}", "--sandbox=required"]
        return wall(hardcase, "check", "plain", *flags)

    loop = 'for f in tiny/*.in; do ./plain < "$f" > got && cmp -s got "${f%.in}.out" || exit; done'
    work = f"`check` on {TINY_CASES} tiny cases, one job, confined"
    yield paired(work, check("tiny"), "shell loop with `cmp`", wall("bash", "-c", loop))
    yield paired("the same", check("tiny"), "`oj test`", wall("oj", "t", "-c./plain", "-dtiny"))
    bt = wall("bt", "run", "--problem=package", "--jobs=1", "--no-generate", "--no-bar")
    yield paired("the same", check("tiny"), "`bt run`", bt)
    work = "`check` on one case with a built executable"
    yield paired(work, check("one"), "`oj test`", wall("oj", "t", "-c./plain", "-done"))
    yield paired("`check` on the corpus, two jobs", check("corpus", 2), "one job", check("corpus"))
    yield paired("`check` on tiny cases, two jobs", check("tiny", 2), "one job", check("tiny"))


def stressing(hardcase: str) -> Iterator[str]:
    ours = [hardcase, "stress", "plain", BUILT_IN, "--only=tiny", "--jobs=1", "--sandbox=required"]
    ours.append(f"--iterations={STRESS_ITERATIONS}")
    Path("generator.c").write_text(GENERATOR)
    run(["gcc", "-O2", "generator.c", "-o", "generator"])

    work = f"`stress`, {STRESS_ITERATIONS} tiny inputs, one job, confined"
    theirs = functools.partial(oj_attempts, "./plain", STRESS_ITERATIONS)
    yield paired(work, lambda: run(ours).wall, "`oj generate-input --hack`", theirs)


def judging_memory(hardcase: str) -> Iterator[str]:
    tiny_cases(Path("many"), 5000)
    reports = ["--json=r.json", "--junit=r.xml", "--markdown=r.md", "--html=r.html"]
    many: Command = [hardcase, "check", "plain", BUILT_IN, "--tests=many", *reports]
    yield peak("The judge's memory, 5,000 cases, all reports", [many])
    Path("huge").mkdir()
    Path("huge/1.in").write_text("")
    subprocess.run("yes 1234567 | head -c 256M > huge/1.out", shell=True, check=True)
    flood = ["--tests=huge", "--time-limit=20s", "--", "sh", "-c", "echo; cat huge/1.out"]
    yield peak("The judge's memory, 256 MB of output", [[hardcase, "check", *flood]])


def main() -> None:
    hardcase, *wanted = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["HARDCASE_CACHE_DIR"] = f"{folder}/cache"
        os.environ["XDG_CONFIG_HOME"] = f"{folder}/config"
        shutil.copy(ROOT / "testdata/solutions/accepted/prefix_sum.cpp", "plain.cpp")
        run(["g++", "-O2", "plain.cpp", "-o", "plain"])
        run([hardcase, "generate", BUILT_IN])
        print("| Work | hardcase | Peer | Faster by |\n|---|--:|---|--:|")
        sections = [editing, packing, generating, checking, verifying, scaling, conversing]
        for section in [*sections, solving, stressing, judging_memory, warming]:
            for row in section(hardcase) if section.__name__ in wanted or not wanted else []:
                print(row, flush=True)


if __name__ == "__main__":
    main()
