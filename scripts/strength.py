#!/usr/bin/env python3
"""Measures the corpora of the problems in testdata/strength, and prints a table.

usage: strength.py HARDCASE [PROBLEM...]
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PROBLEMS = Path(__file__).resolve().parent.parent / "testdata" / "strength"
# A corpus that takes longer than this counts as none.
PATIENCE_SECONDS = 180


@dataclass
class Row:
    name: str
    wrong: list[str]
    survivors: list[str]
    reached: int
    allowed: int
    seconds: float

    def __str__(self) -> str:
        rejected = f"{len(self.wrong) - len(self.survivors)} of {len(self.wrong)}"
        size = f"{self.reached} of {self.allowed}"
        cells = [self.name, rejected, size, f"{self.seconds:.1f} s", ", ".join(self.survivors)]
        return f"| {' | '.join(cells)} |"


def failures(hardcase: str, problem: Path, corpus: Path) -> set[str]:
    """The names of the problem's solutions that the corpus rejects."""
    flags = [f"--problem={problem}", f"--tests={corpus}", "--fail-fast", "--json=-"]
    # Each solution has a run of its own, so that --fail-fast ends only its own cases.
    failed = set()
    for path in sorted(problem.glob("solutions/*/*")):
        command = [hardcase, "check", str(path), *flags]
        run = subprocess.run(command, check=False, capture_output=True)
        verdict = json.loads(run.stdout)["solutions"][0]["verdict"]
        if verdict in (None, "CE") or (verdict != "AC" and path.parent.name == "accepted"):
            sys.exit(f"{path} gets {verdict}\n{run.stderr.decode()}")
        if verdict != "AC":
            failed.add(path.stem)
    return failed


def measure(hardcase: str, problem: Path, corpus: Path) -> Row:
    size = re.search(r"# size: word (\d+), up to (\d+)", (problem / "hardcase.toml").read_text())
    assert size, f"{problem} does not say where its size stands"
    word, allowed = map(int, size.groups())
    paths = sorted(problem.glob("solutions/*/*"))
    wrong = [path.stem for path in paths if path.parent.name != "accepted"]
    command = [hardcase, "generate", f"--problem={problem}", f"--out={corpus}"]
    started = time.monotonic()
    try:
        subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS, check=True)
    except subprocess.SubprocessError:
        return Row(problem.name, wrong, wrong, 0, allowed, time.monotonic() - started)
    seconds = time.monotonic() - started
    reached = max(int(path.read_bytes()[:100].split()[word - 1]) for path in corpus.rglob("*.in"))
    failed = failures(hardcase, problem, corpus)
    survivors = [name for name in wrong if name not in failed]
    return Row(problem.name, wrong, survivors, reached, allowed, seconds)


def main(hardcase: str, names: list[str]) -> None:
    print("| Problem | Rejected | Greatest size | Generating | Survivors |\n|---|--:|--:|--:|---|")
    rows = []
    for problem in [PROBLEMS / name for name in names] or sorted(PROBLEMS.iterdir()):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(measure(hardcase, problem, Path(folder, "corpus")))
        print(rows[-1], flush=True)
    wrong = sum(len(row.wrong) for row in rows)
    rejected = wrong - sum(len(row.survivors) for row in rows)
    full = sum(10 * row.reached >= 9 * row.allowed for row in rows)
    print(
        f"\n{rejected} of {wrong} rejected ({rejected / wrong:.0%}); "
        f"{full} of {len(rows)} problems reach 90% of their greatest size; "
        f"{sum(row.seconds for row in rows):.0f} s of generating"
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
