#include "model/machine.h"

#include "model/cpu.h"

const struct platform *machine;

void machine_start(const struct platform *platform)
{
    machine = platform;
    cpus_start();
}
