#!/usr/bin/env bash
# As root: runs the tests of the binary again as the user nobody.
# Every toolchain must be on TEST_PATH, in a place that this user can read.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

suite=$(cargo test --locked --test cli --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))$/\1/p')
cp "$suite" "$work/suite"
cp -r "$(dirname "$suite")/../hardcase" testdata README.md "$work"
chown -R nobody "$work"
cd "$work"
setpriv --reuid nobody --regid nogroup --clear-groups env --ignore-environment \
    PATH="${TEST_PATH:-$PATH}" HOME="$work" TMPDIR="$work" HARDCASE_TEST_EVERYTHING=1 \
    CARGO_MANIFEST_DIR="$work" CARGO_BIN_EXE_hardcase="$work/hardcase" ./suite "$@"
