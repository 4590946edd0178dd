# Reads otf2-print's events, and pairs their ends as a viewer does. Prints how many messages pair,
# and a line for each thing that does not.
function field(name,    text) {
    text = $0
    sub(".*" name ": ", "", text)
    return text + 0
}

# The reference in "Name: 3 ("text" <REFERENCE>)".
function reference(name,    text) {
    text = $0
    sub(".*" name ": [^<]*<", "", text)
    return text + 0
}

function channel(from, to) {
    return from " " to " " reference("Communicator") " " field("Tag")
}

{ rank = $2 % 4294967296 }

$1 == "ENTER" { regions[$2, ++depth[$2]] = reference("Region") }
$1 == "LEAVE" && regions[$2, depth[$2]--] != reference("Region") { print "bad nesting: " $0 }
$1 ~ /^(MPI|RMA|IO|NON|COMM)_/ && !depth[$2] { print "outside a call: " $0 }

$1 == "MPI_SEND" || $1 == "MPI_ISEND" {
    key = channel(rank, reference("Receiver"))
    sent[key, ++sends[key]] = field("Length")
}
$1 == "MPI_IRECV_REQUEST" { turn_of[field("Request")] = ++turns }
$1 == "MPI_RECV" || $1 == "MPI_IRECV" {
    turn = $1 == "MPI_RECV" ? ++turns : turn_of[field("Request")]
    channels[turn] = channel(reference("Sender"), rank)
    lengths[turn] = field("Length")
}

$1 ~ /^(MPI_ISEND|MPI_IRECV_REQUEST|NON_BLOCKING_COLLECTIVE_REQUEST)$/ { open[rank, field("Request")]++ }
$1 ~ /^(MPI_ISEND_COMPLETE|MPI_IRECV|MPI_REQUEST_CANCELLED|NON_BLOCKING_COLLECTIVE_COMPLETE)$/ {
    open[rank, field("Request")]--
}
$1 ~ /^(RMA_PUT|RMA_GET|RMA_ATOMIC)$/ { open[rank, field("Matching")] += 2 }
$1 ~ /^RMA_OP_COMPLETE/ { open[rank, field("Matching")]-- }
$1 == "IO_OPERATION_BEGIN" { open[rank, field("Matching Id")]++ }
$1 == "IO_OPERATION_COMPLETE" { open[rank, field("Matching Id")]-- }
$1 ~ /_COLLECTIVE_BEGIN$/ { open[$2, "collective"]++ }
$1 ~ /_COLLECTIVE_END$/ { open[$2, "collective"]-- }

END {
    for (turn = 1; turn <= turns; turn++) {
        if (!(turn in channels))
            continue
        key = channels[turn]
        if (sent[key, ++receives[key]] == lengths[turn])
            paired++
        else
            print "wrong ends: " key
    }
    for (key in sends)
        if (sends[key] != receives[key])
            print "unreceived: " key
    for (key in open)
        if (open[key])
            print "unended: " key
    print paired " messages"
}
