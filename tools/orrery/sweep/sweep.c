#include "orrery/subcommands.h"

#include "base/message.h"

int sweep_command(int argc, char **argv)
{
    (void)argc;
    die("%s is not supported", argv[0]);
}
