/* Built in place of otf2.c where configure has found no OTF2. */
#include "base/message.h"
#include "observe/traces/formats.h"

void otf2_prepare(const struct output *output)
{
    die("cannot write %s: this " PACKAGE_NAME " was built without OTF2 3.0 or later", output->name);
}

bool otf2_write(const struct trace_job *job)
{
    otf2_prepare(job->output);
    return false;
}
