#include "observe/files/job_output.h"

#include "base/claims.h"
#include "base/message.h"
#include "process/image/real.h"
#include "settings/settings.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void output_prepare(struct output *output, const char *name, const char *role)
{
    claim_output(name, role);
    /* A limit on the size of files must be an error like a full disk, and leave no draft. */
    REAL(sigaction)(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    *output = output_create(name);
    output_check_existing(name);
    if (output_is_special(name))
        return;
    if (!output_open(output) || !output_close(output))
        stop(EXIT_FAILURE);
    output_finish(output, false);
}

const char *output_trace_name(const char *usual)
{
    const char *name = settings.trace_file ? settings.trace_file : usual;
    const char *suffix = strrchr(name, '.');

    if (settings_origin_of("tracing/filename") == FROM_PLATFORM && access(name, F_OK) == 0 &&
        (!suffix || strcmp(suffix, ".trace") != 0))
        die("the platform asks for a trace in %s, which exists. Remove it, or use -trace-file",
            name);
    return name;
}
