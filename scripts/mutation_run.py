#!/usr/bin/env python3
"""Measures the corpus by mutating right solutions. Exits 1 if a wrong mutant survives.

    cargo build --release && scripts/mutation_run.py --batch 1

Each batch number gives mutants that no other gives. docs/corpus.md describes the method.
"""

import argparse
import hashlib
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from mutants import Edit, edits

ROOT = Path(__file__).resolve().parent.parent
ORIGINALS = ROOT / "testdata/solutions/accepted"
COMPILERS = {".c": ["gcc", "-xc", "-std=gnu11"], ".cpp": ["g++", "-xc++", "-std=gnu++17"]}
# The order of all mutants is dealt out to this many batches.
BATCHES = 4


@dataclass(frozen=True)
class Mutant:
    original: Path
    edit: Edit

    def __str__(self) -> str:
        return f"{self.original.name}, {self.edit.describe(self.original.read_text())}"


def candidates(batch: int) -> list[Mutant]:
    """Takes turns between the kinds of edit, or swapped variables would be nearly all."""
    by_kind: dict[str, list[Mutant]] = {}
    for path in sorted(ORIGINALS.iterdir()):
        for edit in edits(path.read_text()) if path.suffix in COMPILERS else []:
            by_kind.setdefault(edit.kind, []).append(Mutant(path, edit))
    for mutants in by_kind.values():
        random.Random(0).shuffle(mutants)
    shares = [mutants[batch - 1 :: BATCHES] for mutants in by_kind.values()]
    return [mutant for turn in itertools.zip_longest(*shares) for mutant in turn if mutant]


def compile_to(source: str, suffix: str, target: Path) -> str | None:
    """The hash of the executable, or None if the source does not compile."""
    command = [*COMPILERS[suffix], "-O2", "-w", "-s", "-", "-o", str(target)]
    if subprocess.run(command, input=source.encode(), capture_output=True, check=False).returncode:
        return None
    return hashlib.sha256(target.read_bytes()).hexdigest()


def build(batch: int, count: int, folder: Path) -> dict[str, Mutant]:
    """Mutants by the path of their executable. Each compiles to code of its own."""

    def build_one(number: int, mutant: Mutant) -> str | None:
        source = mutant.edit.apply(mutant.original.read_text())
        return compile_to(source, mutant.original.suffix, folder / str(number))

    originals = [path for path in ORIGINALS.iterdir() if path.suffix in COMPILERS]
    seen = {compile_to(path.read_text(), path.suffix, folder / "original") for path in originals}
    mutants = candidates(batch)
    built: dict[str, Mutant] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for number, digest in enumerate(pool.map(build_one, itertools.count(), mutants)):
            if digest and digest not in seen:
                seen.add(digest)
                built[str(folder / str(number))] = mutants[number]
            if len(built) == count:
                pool.shutdown(cancel_futures=True)
                return built
    sys.exit(f"batch {batch} has only {len(built)} mutants; lower --count")


def hardcase(binary: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    run = subprocess.run([binary, *arguments], capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        sys.exit(f"hardcase exited with {run.returncode}:\n{run.stderr}")
    return run


def survivors(binary: Path, paths: list[str], seeds: list[int], folder: Path) -> set[str]:
    """The mutants that pass the whole corpus of at least one seed."""
    killers: dict[str, str] = {}
    survived: set[str] = set()
    for seed in seeds:
        corpus = folder / "corpus"
        hardcase(binary, "generate", "--seed", str(seed), "--out", corpus)
        manifest = json.loads((corpus / "manifest.json").read_text())
        hashes = {case["name"]: case["input_sha256"] for case in manifest["cases"]}
        # Most cases are the same for every seed, and what one killed stays killed.
        pending = [p for p in paths if p not in survived and killers.get(p) not in hashes.values()]
        if pending:
            run = hardcase(binary, "check", *pending, "--tests", corpus, "--fail-fast", "--json=-")
            for solution in json.loads(run.stdout)["solutions"]:
                if solution["verdict"] == "AC":
                    survived.add(solution["path"])
                else:
                    killers[solution["path"]] = hashes[solution["cases"][-1]["name"]]
        print(f"after seed {seed}: {len(survived)} of {len(paths)} survive", flush=True)
    return survived


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0] if __doc__ else None)
    parser.add_argument("--batch", type=int, default=1, choices=range(1, BATCHES + 1))
    parser.add_argument("--count", type=int, default=500, help="mutants to judge")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], help="corpus seeds")
    parser.add_argument("--iterations", type=int, default=4000, help="inputs for each survivor")
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/hardcase")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["HARDCASE_CACHE_DIR"] = str(folder / "cache")
        mutants = build(options.batch, options.count, folder)
        print(dict(Counter(mutant.edit.kind for mutant in mutants.values())), flush=True)
        survived = survivors(options.binary, list(mutants), options.seeds, folder)
        wrong = 0
        for seed, path in enumerate(sorted(survived), 1000 * options.batch):
            budget = [f"--seed={seed}", f"--iterations={options.iterations}"]
            run = hardcase(options.binary, "stress", path, *budget, "--out", folder / "found")
            wrong += run.returncode
            print("WRONG" if run.returncode else "no fault found:", mutants[path], flush=True)
            print(run.stdout if run.returncode else "", end="", flush=True)
    print(f"{len(mutants)} mutants, {len(survived)} survivors, {wrong} of them shown wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
