#!/usr/bin/env bash
# usage: unpack-arm64.sh FOLDER PACKAGE...
# Unpacks Debian's arm64 packages, with all that they need, into a folder. It installs nothing.
set -euo pipefail
folder=$1
shift
state=$folder/.apt
mkdir -p "$state"/{lists,archives}/partial
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$state"
  -o Dir::State::status=/dev/null -o "Dir::Cache=$state" -o Dir::Cache::archives=archives
  -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends "$@"
for package in "$state"/archives/*.deb; do dpkg-deb -x "$package" "$folder"; done
rm -rf "$state"
# An absolute link would lead out of the folder.
find "$folder" -type l -lname '/*' -print0 | while read -r -d '' link; do
  ln -sfnr "$folder$(readlink "$link")" "$link"
done
