#!/usr/bin/env python3
"""Runs a checker in CMS's convention. What the checker says is kept from contestants."""

import os
import re
import sys
import tempfile
from pathlib import Path

CHECKER = "SOURCE"
ICPC, SHARES, FULL, BASE = map(int, ["IS_ICPC", "TAKES_SHARES", "WHOLE", "PERCENT_BASE"])
ALWAYS_RULES = int("ANY_EXIT")


def run() -> int:
    """Returns the checker's exit code. In testlib's convention a failed assertion rejects."""
    _, given, answer, output = sys.argv[:4]
    sys.argv[1:] = [given, answer, "./"] if ICPC else [given, output, answer]
    os.dup2(os.open(output, os.O_RDONLY), 0)
    try:
        code = compile(CHECKER, "checker.py", "exec")
        exec(code, {"__name__": "__main__", "__file__": __file__})  # noqa: S102 (it is the checker)
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else int(end.code is not None)
    except AssertionError:
        return 1
    return 0


def share_of(status: int, said: str) -> float:
    """A share outside 0 to 1 is the checker's failure."""
    if ICPC:
        multiplier = Path("score_multiplier.txt")
        whole = float(multiplier.read_text()) if multiplier.exists() else 1
        return -1 if Path("score.txt").exists() else {42: whole, 43: 0}.get(status, -1)
    if status == 7:
        return float(re.findall(r"points\s+(\S+)", said)[-1]) / FULL
    if "partially correct (" in said:
        return max(0, status - BASE) / 100
    return {0: 1, 1: 0, 2: 0, 4: 0, 8: 0, BASE: 0}.get(status, 0 if ALWAYS_RULES else -1)


def main() -> None:
    streams = [os.dup(1), os.dup(2)]
    with tempfile.TemporaryFile(dir=".") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        try:
            status = run()
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            os.dup2(streams[0], 1)
            os.dup2(streams[1], 2)
        log.seek(0)
        said = log.read().decode(errors="replace")
    share = share_of(status, said)
    if not 0 <= share <= 1:
        sys.exit(f"the checker failed with {status}: {said}")
    share = share if SHARES else int(share)
    print(float(share))
    message = "success" if share == 1 else "wrong" if share == 0 else "partial"
    print(f"translate:{message}", file=sys.stderr)


main()
