# From `seed`, writes random.xml and traffic, and prints options for smpirun.

# Each awk has its own rand(). This is Park and Miller's, which is exact in a double.
function below(limit) {
    state = state * 16807 % 2147483647
    return int(state / 2147483647 * limit)
}

function one_of(words,    choices, count) {
    count = split(words, choices)
    return choices[1 + below(count)]
}

function put(line) {
    print line >"random.xml"
}

function bandwidth() {
    return 20 + below(900) "MBps"
}

function latency() {
    return below(12) ? 1 + below(80) "us" : 3 + below(20) "ms"
}

function put_cluster(    shape, extras) {
    shape = one_of("FLAT FLAT TORUS FAT_TREE")
    if (shape == "TORUS")
        extras = " topo_parameters='" one_of("4,3 3,2,2 12") "'"
    else if (shape == "FAT_TREE")
        extras = " topo_parameters='" one_of("2;4,3;1,2;1,1 2;3,4;2,2;1,1") "'"
    else if (below(2))
        extras = " bb_bw='" bandwidth() "' bb_lat='" latency() "'"
    if (below(3) == 0)
        extras = extras " limiter_link='" bandwidth() "'"
    put("<cluster id='c' prefix='h' suffix='' radical='0-" HOSTS - 1 "' speed='1Gf' core='99'")
    put("  bw='" bandwidth() "' lat='" latency() "' loopback_bw='5GBps' loopback_lat='1us'")
    put("  sharing_policy='" one_of("SHARED SPLITDUPLEX") "' topology='" shape "'" extras "/>")
}

# Each route takes a run of the links, in one direction or the other.
function put_route(from, to,    link, last) {
    link = below(LINKS)
    last = link + below(3)
    put("<route src='h" from "' dst='h" to "'>")
    for (; link <= last && link < LINKS; link++)
        put("<link_ctn id='l" link "' direction='" (is_split[link] ? one_of("UP DOWN") : "NONE") "'/>")
    put("</route>")
}

function put_mesh(    i, j) {
    put("<zone id='z' routing='Full'>")
    for (i = 0; i < HOSTS; i++)
        put("<host id='h" i "' speed='1Gf' core='99'/>")
    for (i = 0; i < LINKS; i++) {
        is_split[i] = below(2)
        put("<link id='l" i "' bandwidth='" bandwidth() "' latency='" latency() "'" \
            " sharing_policy='" (is_split[i] ? "SPLITDUPLEX" : "SHARED") "'/>")
    }
    for (i = 0; i < HOSTS; i++)
        for (j = i + 1; j < HOSTS; j++)
            put_route(i, j)
    put("</zone>")
}

BEGIN {
    HOSTS = 12
    LINKS = 9
    state = seed * 48271 * 16807 % 2147483647

    put("<platform version='4.1'>")
    if (below(2))
        put_cluster()
    else
        put_mesh()
    put("</platform>")

    for (count = 5 + below(35); count > 0; count--) {
        from = below(HOSTS)
        to = (from + 1 + below(HOSTS - 1)) % HOSTS
        print below(3) ? below(5000) : 0, "h" from, "h" to, below(10 ^ (2 + below(6))) >"traffic"
    }

    print "--cfg=network/model:" one_of("SMPI SMPI LV08 CM02 raw"),
        "--cfg=network/crosstraffic:" one_of("yes no"),
        "--cfg=orrery/bandwidth-scale:" one_of("1 1 0.5 3"),
        "--cfg=orrery/latency-scale:" one_of("1 1 0.1 2")
}
