#!/bin/sh
# Runs the commands of the tutorial. Each prints the lines that the page shows after it.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with Zydis

mkdir steps work
awk '/^```sh$/ { file = sprintf("steps/%02d.sh", ++step); next }
     /^```text$/ { file = sprintf("steps/%02d.shown", step); next }
     /^```$/ { file = "" }
     file { print >file }' "$here/../../docs/tutorial.md"
[ -s steps/05.sh ] || fail "the tutorial has too few steps"
# The same commands, at a size that takes a second and still gives -analyze dozens of samples.
sed -i 's/stencil 1024 300/stencil 768 300/; s/-np 4096/-np 32/; s/10000/500/; s/23170/512/' steps/*.sh

for step in steps/*.sh; do
    (cd work && SMPI_CC="$(smpicc -showme:command) $sanitizers" sh -e "../$step") >out 2>&1 ||
        fail "$(cat "$step")"
    [ -f "${step%.sh}.shown" ] || continue
    while IFS= read -r line; do
        grep -qF -- "${line% ...}" out || fail "$(cat "$step") does not print: $line"
    done <"${step%.sh}.shown"
done
for file in report.html violins.svg study/scaling.svg sampling.txt; do
    [ -s "work/$file" ] || fail "the tutorial makes no $file"
done
