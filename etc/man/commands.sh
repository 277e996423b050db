#!/bin/sh
# usage: commands.sh MOTIOND
# Prints the help of each command as roff, so that the manual page cannot differ from it.
set -eu
summary=$("$1" --help)
for command in $(echo "$summary" | awk '/^  [a-z]/ { print $1 }'); do
    printf '.SS %s\n.nf\n' "$command"
    "$1" "$command" --help | sed 's/\\/\\e/g; s/-/\\-/g; s/^./\\\&&/'
    echo .fi
done
