/* simgrid-engine PLATFORM [ATTRIBUTE=VALUE]... [--cfg=KEY:VALUE]...: started by the library. */
#include "commands/simgrid/conductor.h"
#include "commands/simgrid/platform_copy.h"

#include "base/message.h"

#include <signal.h>
#include <simgrid/engine.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <xbt/config.h>
#include <xbt/log.h>

enum {
    ACTOR_STACK_KIB = 256
};

/* SimGrid aborts at bad input, once it has said why. That is no crash to dump. */
static void leave(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        die("this is a part of smpirun --cfg=network/engine:simgrid, not a command");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGABRT, leave);

    xbt_log_control_set("root.threshold:warning");
    simgrid_init(&argc, argv);
    signal(SIGINT, SIG_IGN);
    sg_cfg_set_int("contexts/stack-size", ACTOR_STACK_KIB);
    /* A guard for each message in flight would run into the limit on mappings. */
    sg_cfg_set_int("contexts/guard-size", 0);

    platform_copy_load(argv[1], argv + 2);
    conductor_create();
    simgrid_run();
    die("SimGrid has messages in flight that can never arrive");
}
