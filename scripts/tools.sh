# shellcheck shell=bash
# Installs the outside tools that the checks use. Source it, then call what is needed.
# Everything but system packages goes under HARDCASE_TOOLS.

HARDCASE_TOOLS=${HARDCASE_TOOLS:-/var/tmp/hardcase-tools-$(id -u)}

# system_packages PACKAGE...
system_packages() {
    local package missing=() as_root=()
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# conda_environment NAME PACKAGE...
conda_environment() {
    local prefix=$HARDCASE_TOOLS/$1
    shift
    [ "$(cat "$prefix/.installed" 2> /dev/null)" != "$*" ] || return 0
    command -v micromamba > /dev/null || { echo "install micromamba, which fetches $*" >&2; return 1; }
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
    echo "$*" > "$prefix/.installed"
}

# python_environment NAME PACKAGE...
python_environment() {
    local prefix=$HARDCASE_TOOLS/$1
    shift
    [ "$(cat "$prefix/.installed" 2> /dev/null)" != "$*" ] || return 0
    conda_environment python python=3.12 pip
    "$HARDCASE_TOOLS/python/bin/python" -m venv --clear "$prefix"
    "$prefix/bin/pip" install --quiet "$@"
    echo "$*" > "$prefix/.installed"
}

# Puts oj, bt and verifyproblem on the PATH. Their dependencies conflict, so each has its own environment.
peer_tools() {
    python_environment oj online-judge-tools==11.5.1 setuptools
    python_environment bapctools bapctools==2026.10.0
    python_environment problemtools problemtools==1.20260907
    mkdir -p "$HARDCASE_TOOLS/bin"
    ln -sf "$HARDCASE_TOOLS"/{oj/bin/oj,bapctools/bin/bt,problemtools/bin/verifyproblem} "$HARDCASE_TOOLS/bin"
    PATH=$HARDCASE_TOOLS/bin:$PATH

    # oj asks the network for a newer version unless it has just done so.
    export XDG_CACHE_HOME=$HARDCASE_TOOLS/cache
    mkdir -p "$XDG_CACHE_HOME/online-judge-tools"
    local entry
    entry="{\"time\": $(date +%s), \"version\": \"0.0.0\"}"
    echo "{\"online-judge-tools\": $entry, \"online-judge-api-client\": $entry}" \
        > "$XDG_CACHE_HOME/online-judge-tools/pypi.json"
}

# Every language that hardcase knows. Kotlin brings a JDK of its own, so it goes last on the PATH.
language_toolchains() {
    system_packages gcc g++ golang-go python3 pypy3
    command -v javac > /dev/null || system_packages default-jdk-headless
    command -v node > /dev/null || system_packages nodejs
    conda_environment kotlin kotlin
    conda_environment dotnet dotnet-sdk
    PATH=$PATH:$HARDCASE_TOOLS/kotlin/bin:$HARDCASE_TOOLS/dotnet/lib/dotnet
}
