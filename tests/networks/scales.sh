#!/bin/sh
# A scale factor gives the times of a platform whose every link was edited.
# shellcheck source=tests/networks/common.sh
. "$(dirname "$0")/common.sh"

# scaled_sites BANDWIDTH_SCALE LATENCY_SCALE
scaled_sites() {
    awk -v bandwidth="$1" -v latency="$2" 'BEGIN { FS = OFS = "\"" } {
        for (i = 2; i <= NF; i += 2) {
            unit = $i
            sub(/^[0-9.]+/, "", unit)
            if (unit ~ /^.Bps$/)
                $i = $i * bandwidth unit
            if (unit ~ /^.s$/)
                $i = $i * latency unit
        }
        print
    }' "$tests/simgrid/sites.xml"
}

# Flows of unequal penalties that share links, one bound by its window, and one inside a host.
traffic "0 h0 h1 900000" "5 h0 h9 2000000" "9 h2 h9 700000" "0 h3 h20 9000000" "30 h17 h8 400000" \
    "0 h4 h4 500000" "0 h5 h6 0"
for scales in "2 1" "1 0.25" "0.1 3" "4 0"; do
    scaled_sites "${scales% *}" "${scales#* }" >edited.xml
    arrive_at "$(arrivals -platform edited.xml)" -platform "$tests/simgrid/sites.xml" \
        --cfg=orrery/bandwidth-scale:"${scales% *}" --cfg=orrery/latency-scale:"${scales#* }"
done

refuses "bandwidth-scale cannot be '0'" smpirun --cfg=orrery/bandwidth-scale:0 ./messages
