# shellcheck shell=sh
# Sourced by each test of this folder, which then has ./job.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/../commands/common.sh"

build job
exec </dev/null
# shellcheck disable=SC2034 # for the tests
exact=--cfg=smpi/simulate-computation:no

# column_is CSV NAME VALUE...: numbers with a fraction are rounded to three places.
column_is() {
    python3 - "$@" <<'END' || fail "$1: the column $2 is wrong"
import csv, re, sys
with open(sys.argv[1], newline="", encoding="utf-8") as file:
    found = [row[sys.argv[2]] for row in csv.DictReader(file)]
found = [f"{round(float(x), 3):g}" if re.fullmatch(r"\d+\.\d+", x) else x for x in found]
sys.exit(None if found == sys.argv[3:] else f"it has {found}")
END
}

# journal_is FILE RUN...
journal_is() {
    journal=$1
    shift
    [ "$(sort -n "$journal" | xargs)" = "$*" ] || fail "$journal has $(xargs <"$journal"), not $*"
}

has_started() {
    grep -qsx "$1" started
}

is_xml() {
    python3 -c 'import sys, xml.dom.minidom as dom; dom.parse(sys.argv[1])' "$1" || fail "$1 is broken"
}
