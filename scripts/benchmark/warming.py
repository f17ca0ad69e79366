"""What one tiny input of `stress` costs on one core, in each language that is kept warm."""

import os
import statistics
from collections.abc import Iterator
from pathlib import Path

from measuring import Timer, oj_attempts, run

SPEC = "n; a[n]; 1 <= n <= 8; 1 <= a <= 1e9"
ROUNDS = 3

GENERATOR = r"""
#include <stdio.h>
#include <unistd.h>
int main(void) { printf("3\n%d 5 7\n", getpid()); }
"""
CPP = """
#include <bits/stdc++.h>
int main() {
    long long n, sum = 0, value;
    for (std::cin >> n; std::cin >> value;) sum += value;
    std::cout << sum << std::endl;
}
"""
PYTHON = """
import sys
from collections import defaultdict
n = int(sys.stdin.readline())
print(sum(map(int, input().split())))
"""
JAVA = """
public class Main {
    public static void main(String[] arguments) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        long sum = 0;
        for (int n = in.nextInt(); n > 0; n--) sum += in.nextLong();
        System.out.println(sum);
    }
}
"""
# The name, the file, its text, how the peers run it, and how many inputs ordinary runs get.
LANGUAGES = [
    ("C++", "sum.cpp", CPP, "./sum", 500),
    ("CPython", "sum.py", PYTHON, "python3 sum.py", 100),
    ("PyPy", "sum.pypy", PYTHON, "pypy3 sum.pypy", 50),
    ("Java", "Main.java", JAVA, "java -XX:+UseSerialGC Main", 20),
]


def timers(hardcase: str, file: str, command: str, count: int) -> list[Timer]:
    """The seconds for one input: warm, cold, in a shell loop and in oj."""

    def stress(inputs: int, *flags: str) -> Timer:
        words = [hardcase, "stress", file, f"--brute={file}", f"--spec={SPEC}", "--jobs=1"]
        return lambda: run([*words, f"--iterations={inputs}", *flags]).wall / inputs

    turn = f"./generator > in; {command} < in > a; {command} < in > b; cmp a b || exit"
    loop = f"for _ in $(seq {count}); do {turn}; done"
    return [
        stress(2000),
        stress(count, "--cold"),
        lambda: run(["bash", "-c", loop]).wall / count,
        lambda: oj_attempts(command, count) / count,
    ]


def warming(hardcase: str) -> Iterator[str]:
    Path("generator.c").write_text(GENERATOR)
    for _, file, text, _, _ in LANGUAGES:
        Path(file).write_text(text)
    run(["bash", "-c", "gcc -O2 generator.c -o generator; g++ -O2 sum.cpp -o sum; javac Main.java"])
    cores, path = os.sched_getaffinity(0), os.environ["PATH"]
    os.sched_setaffinity(0, {min(cores)})
    # The system's Python starts sooner than a version manager's, which would flatter warm runs.
    os.environ["PATH"] = f"/usr/bin:{path}"
    yield "\n| Language | Warm | `--cold` | Faster by | Shell loop | oj |"
    yield "|---|--:|--:|--:|--:|--:|"
    for name, file, _, command, count in LANGUAGES:
        sides = timers(hardcase, file, command, count)
        sides[0]()
        rounds = [[side() for side in sides] for _ in range(ROUNDS)]
        times = (1000 * statistics.median(side) for side in zip(*rounds, strict=True))
        warm, cold, loop, oj = (f"{time:.1f} ms" for time in times)
        ratio = statistics.median(one[1] / one[0] for one in rounds)
        yield f"| {name} | {warm} | {cold} | {ratio:.1f}× | {loop} | {oj} |"
    os.sched_setaffinity(0, cores)
    os.environ["PATH"] = path
