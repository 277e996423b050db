#!/bin/sh
# usage: packaging/build-deb.sh TARBALL FOLDER
# Builds the Debian packages of a release tarball into a new FOLDER, and holds them to lintian.
# $DEBFULLNAME and $DEBEMAIL name their maintainer.
set -eu

version=$(basename "$1" .tar.gz | sed 's/^motiond-//')
maintainer="${DEBFULLNAME:-The motiond authors} <${DEBEMAIL:-motiond@example.org}>"
mkdir "$2"
tar -xzf "$1" -C "$2"
cd "$2/motiond-$version"

cp -R packaging/debian debian
# The compiler and make need not be declared, and debhelper brings the autotools.
needed=$(sed -n 's/^build //p' packaging/debian-packages.txt |
    grep -vxE 'autoconf|automake|gcc|libc6-dev|make' | paste -sd,)
sed "s|@MAINTAINER@|$maintainer|; s|@BUILD_DEPENDS@|$needed|" debian/control.in >debian/control
rm debian/control.in
cp LICENSE debian/copyright
printf 'motiond (%s) unstable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' "$version" \
    "$version" "$maintainer" "$(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" >debian/changelog

if ! dpkg-buildpackage --no-sign >../build.log 2>&1; then
    tail -n 40 ../build.log >&2
    exit 1
fi
cd ..
lintian --allow-root --fail-on error,warning ./*.changes
ls "$PWD"/*.deb
