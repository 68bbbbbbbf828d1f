#!/usr/bin/env bash
# Builds release archives and their checksums into dist/, or into $DIST.
#
#   scripts/release.sh v1.2.3                 Linux, macOS and Windows, on amd64 and arm64
#   scripts/release.sh v1.2.3 linux/amd64     only the platforms named
#
# Needs Go, tar and, for Windows, zip.
set -euo pipefail

fail() { echo "release: $1" >&2; exit 2; }

version=${1:-}
[[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || fail "usage: $0 vMAJOR.MINOR.PATCH[-PRERELEASE] [OS/ARCH...]"
shift
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}
for platform; do
  [[ $platform == ?*/?* ]] || fail "$platform is not of the form OS/ARCH"
  [[ $platform != windows/* ]] || command -v zip >/dev/null || fail "zip is needed for $platform"
done

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${DIST:=$root/dist}"
dist=$(cd "$DIST" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cd "$root"
export CGO_ENABLED=0

mkdir -p "$stage/common/completions"
cp -R LICENSE README.md docs "$stage/common"
go build -trimpath -o "$stage/doneyet" ./cmd/doneyet
for completion in bash:doneyet.bash zsh:_doneyet fish:doneyet.fish powershell:doneyet.ps1; do
  "$stage/doneyet" completion "${completion%:*}" >"$stage/common/completions/${completion#*:}"
done

archives=()
for platform; do
  os=${platform%/*} arch=${platform#*/}
  name=doneyet_${version#v}_${os}_$arch
  cp -R "$stage/common" "$stage/$name"
  GOOS=$os GOARCH=$arch go build -trimpath -o "$stage/$name/" \
    -ldflags "-s -w -X $(go list -m)/internal/version.release=$version" ./cmd/doneyet ./cmd/doneyetd
  if [ "$os" = windows ]; then
    archive=$name.zip
    (cd "$stage" && zip -qrX "$archive" "$name")
  else
    archive=$name.tar.gz
    COPYFILE_DISABLE=1 tar -C "$stage" -czf "$stage/$archive" "$name"
  fi
  mv "$stage/$archive" "$dist"
  archives+=("$archive")
  echo "$dist/$archive"
done

cd "$dist"
if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
"${sum[@]}" "${archives[@]}" >checksums.txt
echo "$dist/checksums.txt"
