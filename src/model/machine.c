#include "model/machine.h"

#include "model/cpu.h"
#include "model/network.h"
#include "model/watched_links.h"

const struct platform *machine;

void machine_start(const struct platform *platform)
{
    machine = platform;
    cpus_start();
    network_start();
    watched_links_start();
}
