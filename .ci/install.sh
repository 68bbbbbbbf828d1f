#!/usr/bin/env bash
# Installs the tools named, unless they are there: system packages with apt, the
# rest into .cache/. The other scripts here call it for what they need.
#
#   .ci/install.sh linters actionlint chromium firefox postgres python js tmux HOST...
set -euo pipefail

cache=$PWD/.cache
golangci_release=2.12.2
shellcheck_release=0.11.0
actionlint_release=1.7.12
node_release=22.22.3

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
have() { command -v "$1" >/dev/null; }

apt_install() {
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# once FOLDER WHAT COMMAND...: runs the command unless it has already put WHAT there.
once() {
  local folder=$1 what=$2
  shift 2
  [ "$(cat "$folder/installed" 2>/dev/null)" != "$what" ] || return 0
  rm -rf "$folder"
  mkdir -p "$(dirname "$folder")"
  "$@"
  echo "$what" >"$folder/installed"
}

conda_install() { micromamba create -q -y -c conda-forge -p "$@"; }
npm_install() { npm install --no-audit --no-fund --loglevel error --save-exact --prefix "$@"; }

install_linters() {
  if have micromamba; then
    conda_install "$cache/lint" "golangci-lint=$golangci_release" "shellcheck=$shellcheck_release"
    return
  fi
  GOBIN=$cache/lint/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_release"
  have shellcheck || apt_install shellcheck
}

install_actionlint() {
  if have micromamba; then
    conda_install "$cache/actionlint" "actionlint=$actionlint_release"
    return
  fi
  GOBIN=$cache/actionlint/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$actionlint_release"
}

install_python() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check --no-compile "${@:2}"
}

install_js() {
  mkdir -p "$cache/js"
  cp .ci/js/package.json "$cache/js"
  npm_install "$cache/js"
}

# A host that needs a newer Node.js than this machine's brings one to .cache/node.
install_host() {
  local package oldest
  read -r _ package oldest < <(awk -v host="$1" '$1 == host' e2e/hosts.txt) ||
    { echo "$1 is no tool, and no host in e2e/hosts.txt" >&2; exit 2; }
  if [ "$oldest" = python ]; then
    once "$cache/hosts/$1" "$package" install_python "$cache/hosts/$1" "$package"
    return
  fi
  if ! printf '%s\n' "v$oldest" "$(node --version)" | sort -C -V; then
    once "$cache/node" "$node_release" conda_install "$cache/node" "nodejs=$node_release"
    PATH=$cache/node/bin:$PATH
  fi
  once "$cache/hosts/$1" "$package" npm_install "$cache/hosts/$1" "$package"
}

for tool; do
  case $tool in
    linters) once "$cache/lint" "$golangci_release $shellcheck_release" install_linters ;;
    actionlint) once "$cache/actionlint" "$actionlint_release" install_actionlint ;;
    python) once "$cache/python" "$(cat .ci/requirements.txt)" install_python "$cache/python" -r .ci/requirements.txt ;;
    js) once "$cache/js" "$(cat .ci/js/package.json)" install_js ;;
    chromium) have chromium || apt_install chromium fonts-dejavu-core ;;
    firefox) have firefox-esr || have firefox || apt_install firefox-esr ;;
    postgres) have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install postgresql ;;
    tmux) have tmux || apt_install tmux ;;
    *) install_host "$tool" ;;
  esac
done
