#!/usr/bin/env bash
# Installs the committed tree as a user would, removes the sources, and uses the binary.
# Usage: scripts/check-install.sh package|git
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
git clone --quiet "$root" checkout

case ${1:-} in
package)
    (cd checkout && cargo package --locked --no-verify --target-dir target)
    tar -xzf checkout/target/package/hardcase-*.crate -C checkout/target
    cargo install --quiet --locked --root installed --path checkout/target/hardcase-*/
    ;;
git)
    cargo install --quiet --locked --root installed --git "file://$work/checkout"
    ;;
*)
    echo "usage: $0 package|git" >&2
    exit 2
    ;;
esac
rm -rf checkout
mkdir empty
cd empty
export PATH=$work/installed/bin:$PATH HARDCASE_CACHE_DIR=$work/cache

hardcase generate
hardcase check --tests corpus -- hardcase solve
hardcase verify
hardcase export --format icpc --out escape.zip
hardcase init sum
hardcase verify --problem sum
echo "The binary works when installed from the $1."
