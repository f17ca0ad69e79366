#!/usr/bin/env bash
# Gives exported packages and a generated group to the real contest tools.
# Usage: scripts/check-packages.sh [BINARY]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
hardcase=$(realpath "${1:-$root/target/release/hardcase}")
# shellcheck source=scripts/tools.sh
. "$root/scripts/tools.sh"

peer_tools
system_packages gcc g++ pypy3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# bt remembers where it has seen a problem, and objects to meeting it elsewhere.
export HARDCASE_CACHE_DIR=$work/cache XDG_CONFIG_HOME=$work/config

# check_problem NAME [FLAG...]
check_problem() {
    local name=$1
    shift
    "$hardcase" export --format icpc-legacy --out "$name.zip" "$@"
    python3 -m zipfile --extract "$name.zip" "${name}legacy"
    # Python's extraction drops the modes that the zip records.
    find "${name}legacy" -type f \( -name build -o -name run \) -exec chmod +x {} +
    # The statement is left out, because checking it needs LaTeX.
    verifyproblem "${name}legacy" -e -j 2 -p config data validators submissions

    "$hardcase" export --format icpc --out "$name" "$@"
    bt validate --no-bar --problem "$name"
    bt run --no-bar --problem "$name" --jobs 2
}

"$hardcase" init template
check_problem sum --problem template
check_problem splitsum --problem "$root/testdata/problems/split-sum"
check_problem mean --problem "$root/testdata/problems/mean"
check_problem escape --problem rectangle-escape
check_problem guess --problem "$root/testdata/problems/guess"
check_problem fewguesses --problem "$root/testdata/few-guesses"

# The example contest, as `select` ships it. bt cannot score the last problem.
cp -r "$root/testdata/contest" contest
for name in field peak roads stack; do
    "$hardcase" select --problem "contest/$name" --mutants 0 > /dev/null
    check_problem "$name" --problem "contest/$name"
done
"$hardcase" select --problem contest/pairs --mutants 0 > /dev/null
"$hardcase" export --format icpc-legacy --out pairs --problem contest/pairs
verifyproblem pairs -j 2 -p config data validators submissions | tee pairs.log
grep -q 'counts.cpp.* AC (100)' pairs.log
grep -q 'overflow.cpp.* AC (30)' pairs.log

# verifyproblem gives each submission of a scored problem the score that hardcase does.
"$hardcase" export --format icpc-legacy --out scored --problem "$root/testdata/problems/inversions"
verifyproblem scored -j 2 -p config data validators submissions | tee scored.log
for expected in 'pairs.c.* AC (100)' 'short.c.* AC (20)' 'binary.c.* AC (30)'; do
    grep -q "$expected" scored.log
done
"$hardcase" export --format icpc --out groups --problem "$root/testdata/problems/inversions"
# bt has no scoring, and refuses its keys. It still checks the groups, their validators and the verdicts.
rm groups/submissions/submissions.yaml
sed -i -E '/^(type:|max_score:|score_aggregation:|require_pass:|- secret\/)/d' \
    groups/problem.yaml groups/data/secret/{,*/}test_group.yaml
bt validate --no-bar --problem groups
bt run --no-bar --problem groups --jobs 2

# fails_on_short COMMAND...: it must fail, and blame an input of the group `short`.
fails_on_short() {
    if "$@" > refusal.log 2>&1; then
        echo "$1 accepts an input that breaks its group's rule" >&2
        exit 1
    fi
    grep 'short/.*too-long' refusal.log
}

# Eleven values are valid for the problem, but not in the group `short`.
for group in {scored,groups}/data/secret/*short; do
    printf '11\n1 2 3 4 5 6 7 8 9 10 11\n' > "$group/too-long.in"
    echo 0 > "$group/too-long.ans"
done
fails_on_short verifyproblem scored -p data
fails_on_short bt validate --no-bar --input --problem groups

"$hardcase" generate --problem rectangle-escape
g++ -O2 "$root/testdata/solutions/accepted/prefix_sum.cpp" -o right
gcc -O2 -w "$root/testdata/solutions/wrong_answer/goal_after_move.c" -o wrong
oj test --command ./right --directory corpus/edge | tail -n 1
oj test --command ./wrong --directory corpus/edge > wrong.log || true
grep 'test failed' wrong.log
echo "The contest tools accept every package."
