#include "model/machine.h"

#include "model/host/cpu.h"
#include "model/network/network.h"
#include "model/network/watched_links.h"

const struct platform *machine;

void machine_start(const struct platform *platform)
{
    machine = platform;
    cpus_start();
    network_start();
    watched_links_start();
}
