# Sourced by the other scripts. PYTHON chooses the interpreter of a new environment.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
checks=$root/build/checks

step() { printf '\n== %s\n' "$*" >&2; }

fail() {
  echo "$*" >&2
  exit 1
}

# need COMMAND DEBIAN_PACKAGE
need() { command -v "$1" >/dev/null || fail "This needs $1 (on Debian: apt-get install $2)."; }

# Makes the environment in the given folder if it is not there, and puts it first on the PATH.
use_venv() {
  local python=${PYTHON:-python3}
  need "${CXX:-c++}" g++
  if [[ ! -x $1/bin/pip ]]; then
    need "$python" python3-venv
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' ||
      fail "This needs Python 3.10 or later: set PYTHON to one."
    "$python" -m venv "$1"
  fi
  PATH=$1/bin:$PATH
}

# The check-* scripts share a small environment, and keep each build in $checks/NAME.
use_checks_venv() {
  use_venv "$checks/venv"
  pip install --quiet numpy pytest scikit-build-core pybind11 cmake ninja 'pip>=23.1'
}

# build NAME [CMAKE_VARIABLE=VALUE...]: makes a wheel and unpacks it into $checks/NAME/site.
build() {
  local folder=$checks/$1 define settings=()
  step "Building: $*"
  for define in ECPE_WERROR=ON "${@:2}"; do settings+=("-Ccmake.define.$define"); done
  rm -rf "$folder/site"
  pip install --quiet --no-deps --no-build-isolation --target "$folder/site" \
    -Cbuild-dir="$folder/objects" -Cinstall.strip=false "${settings[@]}" "$root"
}

# inside NAME COMMAND...: Python imports from its working folder first, so it finds that build.
inside() { (cd "$checks/$1/site" && "${@:2}"); }

kernel_tests=(-m pytest -q -p no:cacheprovider "$root/tests/kernels")
