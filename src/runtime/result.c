#include "runtime/result.h"

#include "base/claims.h"
#include "base/memory.h"
#include "base/message.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static char *path;

void result_start(void)
{
    if (!settings.result_file)
        return;
    path = duplicate_text(settings.result_file);
    claim_output(path, "the result file");
}

void result_deliver(double seconds, size_t ranks)
{
    if (!path)
        return;

    FILE *file = fopen(path, "a");
    const char *platform = settings.platform ? settings.platform : "default";

    if (!file || fprintf(file, "%.17g %zu %s%c", seconds, ranks, platform, '\0') < 0 ||
        fclose(file) != 0)
        die("cannot write the prediction to %s: %s", path, strerror(errno));
}
