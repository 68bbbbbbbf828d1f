#!/usr/bin/env bash
# Shows that doneyet does its job outside the checkout: unpacked from this
# platform's release archive, and built by `go install` from a git URL (of the
# last commit). With --cross, it also vets the code for macOS and Windows.
set -euo pipefail

root=$PWD
module=$(go list -m)
version=v0.0.0-ci
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
fail() { echo "FAIL: $1" >&2; exit 1; }

# does_its_job FOLDER: judges a transcript, installs the hook, and has the
# installed entry send an agent back, in a home of its own.
does_its_job() (
  home=$(mktemp -d "$work/home.XXXXXX")
  cd "$home"
  alone() { env -i HOME="$home" PATH="$bin:/usr/bin:/bin" "$@"; }
  bin=$1
  for program in doneyet doneyetd; do
    alone "$program" --version | grep -qF "$version" || fail "$bin/$program does not know its version"
  done
  cp "$root/internal/host/claude/testdata/edit_failing_test.jsonl" session.jsonl
  status=0
  alone doneyet check --json session.jsonl >verdict.json || status=$?
  [ "$status" = 1 ] || fail "check exited $status on a false claim"
  grep -q failed_verification verdict.json || fail "check named the wrong gap"
  alone doneyet install claude >/dev/null
  entry=$(sed -n 's/.*"command": *"\([^"]*\)".*/\1/p' .claude/settings.json)
  printf '{"hook_event_name":"Stop","session_id":"s","cwd":"%s","transcript_path":"%s"}' "$home" "$home/session.jsonl" |
    alone sh -c "$entry" | grep -qF '[doneyet]' || fail "the installed hook let a false claim stand"
)

DIST=$work/dist scripts/release.sh "$version" "$(go env GOOS)/$(go env GOARCH)" >/dev/null
(cd "$work/dist" && sha256sum --quiet -c checksums.txt && tar -xzf ./*.tar.gz)
unpacked=$(echo "$work"/dist/*/)
for file in LICENSE README.md completions/{doneyet.bash,_doneyet,doneyet.fish,doneyet.ps1}; do
  [ -s "$unpacked$file" ] || fail "the archive lacks $file"
done
does_its_job "$unpacked"
echo "ok: release archive"

# Git is told that the module's address is a local repository. The module cache
# is a fresh one, fed from the usual one, so that this version stays out of it.
git init -q --bare "$work/doneyet.git"
git -C "$work/doneyet.git" fetch -q --update-shallow "$root" "HEAD:refs/tags/$version"
git config -f "$work/gitconfig" "url.file://$work/doneyet.git.insteadOf" "https://$module"
git config -f "$work/gitconfig" protocol.file.allow always
proxies=file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
(cd "$work" && GIT_CONFIG_GLOBAL=$work/gitconfig GOPRIVATE=$module GOPROXY=$proxies GONOSUMDB='*' GOMODCACHE=$work/modules \
  GOBIN=$work/installed CGO_ENABLED=0 go install -trimpath "$module/cmd/...@$version" 2>"$work/log") || fail "$(cat "$work/log")"
does_its_job "$work/installed"
echo "ok: go install"

if [ "${1:-}" = --cross ]; then
  for os in darwin windows; do
    GOOS=$os CGO_ENABLED=0 go vet -trimpath ./...
    echo "ok: go vet for $os"
  done
fi
