#!/bin/sh
# Stands for the unit tests where they cannot be built, so that their absence shows.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

skip "this build has no cmocka"
