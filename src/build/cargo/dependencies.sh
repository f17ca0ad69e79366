#!/bin/sh
# Builds the project in this folder offline. The arguments are the parts of the user's Cargo home to use.
set -eu

# Cargo starts rustc through this script too, which shows what the solution is to be linked with.
if [ -n "${CARGO_MANIFEST_DIR-}" ]; then
    [ "${CARGO_BIN_NAME-}" != hardcase-solution ] || printf '%s\n' "$@" > "$CARGO_MANIFEST_DIR/arguments"
    exec "$@"
fi
case $1 in *rustc) exec "$@" ;; esac

here=$PWD
export CARGO_HOME="$TMPDIR/cargo" CARGO_TARGET_DIR="$TMPDIR/target"
mkdir -p "$CARGO_HOME/registry" "$CARGO_HOME/git" libraries
for part; do
    [ ! -d "$(cat home)/$part" ] || ln -s "$(cat home)/$part" "$CARGO_HOME/$part"
done
cp mirrors.toml "$CARGO_HOME/config.toml"
chmod +x "$0"
export RUSTC_WORKSPACE_WRAPPER="$here/$0" RUSTFLAGS=--cap-lints=allow

# Cargo reads the settings of every folder above the current one.
cd /
cargo build --offline --release --quiet --manifest-path "$here/Cargo.toml"
find "$CARGO_TARGET_DIR" \( -name '*.rlib' -o -name '*.so' -o -name '*.dylib' \) -exec cp {} "$here/libraries" \;
