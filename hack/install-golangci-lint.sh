#!/bin/sh
# Usage: install-golangci-lint.sh VERSION PREFIX
# Installs PREFIX/bin/golangci-lint: conda-forge's build, which takes seconds,
# or else from source, which takes minutes.
set -eu
version=$1 prefix=$2

for conda in micromamba conda; do
	if command -v "$conda" >/dev/null &&
		"$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "golangci-lint=$version"; then
		exit 0
	fi
done
GOBIN="$prefix/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
