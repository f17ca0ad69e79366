#!/usr/bin/env bash
# Measures hardcase beside its peers and prints the table of docs/performance.md.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
. scripts/tools.sh

peer_tools
system_packages default-jdk-headless g++ pypy3 time
cargo build --release --locked
python3 -B scripts/benchmark/main.py "$PWD/target/release/hardcase" "$@"
