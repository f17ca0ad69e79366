#!/usr/bin/env bash
# Installs the committed tree as a user would, removes the sources, and uses the binary.
# Usage: scripts/check-install.sh package|git...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The dependencies are built once for all the ways.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/install} HARDCASE_CACHE_DIR=$work/cache
PATH=$work/installed/bin:$PATH

for way in "${@:-none}"; do
    cd "$work"
    rm -rf installed used
    git clone --quiet "$root" checkout
    case $way in
    package)
        (cd checkout && cargo package --locked --no-verify --target-dir target)
        tar -xzf checkout/target/package/hardcase-*.crate -C checkout/target
        cargo install --quiet --locked --root installed --path checkout/target/hardcase-*/
        ;;
    git)
        cargo install --quiet --locked --root installed --git "file://$work/checkout"
        ;;
    *)
        echo "usage: $0 package|git..." >&2
        exit 2
        ;;
    esac
    cp -r checkout/testdata/examples used
    cp -r checkout/testdata/packages/icpc-2025 used/package
    cp -r checkout/testdata/contest used/round
    rm -rf checkout
    cd used

    hardcase stress fast.cpp --brute slow.py --statement statement.md > stress.log || true
    grep 'WA on counterexample-01' stress.log
    hardcase check package/submissions --problem package --expect
    hardcase generate --problem rectangle-escape
    hardcase check --tests corpus -- hardcase solve --problem rectangle-escape
    hardcase export --problem rectangle-escape --format icpc --out escape.zip
    hardcase export --problems round --format icpc --out packages
    hardcase verify --problems packages
    hardcase init sum
    hardcase verify --problem sum
    [ "$way" = git ] || hardcase verify --problem rectangle-escape
    echo "The binary works when installed from $way."
done
