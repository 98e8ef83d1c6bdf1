#!/bin/sh
# Usage: install-prometheus.sh prometheus|promtool DIR
# Installs DIR/PROGRAM without root: unpacked from the Debian or Ubuntu package,
# which takes seconds, or else from source, which takes minutes.
set -eu
program=$1 dir=$2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Package lists of its own need no root, and a new machine may have none.
apt_get() { apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" "$@"; }

if command -v apt-get >/dev/null && mkdir -p lists/partial cache && apt_get update; then
	# Later releases moved promtool into a package of its own.
	for package in prometheus promtool; do
		if apt_get download "$package" && dpkg -x "$package"_*.deb . && "usr/bin/$program" --version; then
			mv "usr/bin/$program" "$dir/"
			exit 0
		fi
	done
fi
GOBIN=$dir CGO_ENABLED=0 go install -tags remove_all_sd "github.com/prometheus/prometheus/cmd/$program@v0.316.0"
