#!/bin/sh
# Usage: install-containerd.sh DIR
# Unpacks Debian's containerd, runc and CNI plugins into DIR, which must not exist.
# Nothing is installed on the machine, and no service starts.
set -eu
dir=$1

work=$(mktemp -d "$dir.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"

# A new machine may have no package lists.
apt_get() { apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" "$@"; }

mkdir -p lists/partial cache
apt_get update
apt_get download containerd runc containernetworking-plugins
for package in *.deb; do
	dpkg -x "$package" unpacked
done
unpacked/usr/bin/containerd --version
unpacked/usr/sbin/runc --version
mv unpacked "$dir"
