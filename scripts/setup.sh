# Set-up shared by the scripts beside this file, which source it after setting $root.
# shellcheck shell=bash disable=SC2154

venv=$root/.venv
missing_packages=()

say() { echo "pgstatsim: $*" >&2; }

die() {
  say "$*"
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
}

has_compiler() { command -v "${CXX:-c++}"; }

has_header() { "${CXX:-c++}" -std=c++20 -x c++ -fsyntax-only - <<<"
#if !__has_include(<$1>)
#error
#endif"; }

# Prints the first Python that is new enough, and can make a venv and build an extension.
find_python() {
  local python
  for python in ${PYTHON:-python3 /usr/bin/python3 python3.{14,13,12,11}}; do
    if "$python" -c '
import ensurepip, os, sys, sysconfig
has_headers = os.path.exists(sysconfig.get_path("include") + "/Python.h")
sys.exit(sys.version_info < (3, 11) or not has_headers)' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  return 1
}

# require PACKAGES TEST...: notes the Debian packages as missing unless the test passes.
require() {
  local packages
  read -ra packages <<<"$1"
  "${@:2}" &>/dev/null || missing_packages+=("${packages[@]}")
}

require_build_tools() {
  require g++ has_compiler
  require "python3 python3-dev python3-venv" find_python
}

install_missing_packages() {
  ((${#missing_packages[@]})) || return 0
  command -v apt-get >/dev/null ||
    die "install your system's equivalents of these Debian packages: ${missing_packages[*]}"
  ((EUID == 0)) || { command -v sudo >/dev/null && sudo true; } ||
    die "run as root: apt-get install ${missing_packages[*]}"
  say "installing ${missing_packages[*]}"
  apt_get update || say "could not update the package lists; trying the old ones"

  # Debian would create and start a cluster. The tests bring their own.
  local no_cluster=/etc/postgresql-common/createcluster.d/pgstatsim.conf status=0
  if [[ " ${missing_packages[*]} " == *" postgresql "* ]]; then
    as_root mkdir -p "${no_cluster%/*}"
    echo "create_main_cluster = false" | as_root tee "$no_cluster" >/dev/null
  fi
  apt_get install -y --no-install-recommends "${missing_packages[@]}" >/dev/null || status=$?
  [[ ! -e $no_cluster ]] || as_root rm "$no_cluster"
  ((status == 0)) || die "apt-get could not install ${missing_packages[*]}"
  missing_packages=()
}

make_venv() {
  [[ -x $venv/bin/python && -x $venv/bin/pip ]] && return
  local python
  python=$(find_python) ||
    die "found no Python 3.11 or later with its headers and venv; install one, or name it in PYTHON"
  say "creating $venv"
  "$python" -m venv "$venv"
}

pip_install() { "$venv/bin/python" -m pip install --disable-pip-version-check "$@"; }

# install_package PIP_OPTIONS...: builds the checkout and installs it into the venv.
install_package() {
  # The stamp bears the time of the start, so that an edit during the build counts as newer.
  touch "$venv/installing"
  pip_install "$@" "$root" && mv "$venv/installing" "$venv/installed"
}

package_is_current() {
  [[ -x $venv/bin/pgstatsim && -e $venv/installed ]] || return 1
  local sources=(CMakeLists.txt pyproject.toml cmake include base sim workloads models analysis
    probes pybind python validation)
  # A folder is newer when a file has left it.
  [[ -z $(cd "$root" && find "${sources[@]}" -name __pycache__ -prune -o \
    -newer "$venv/installed" -print -quit 2>/dev/null) ]]
}
