#include "observe/report/report.h"

#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/system/own_folder.h"
#include "base/text.h"
#include "observe/files/job_output.h"
#include "observe/files/json.h"
#include "observe/report/data.h"
#include "observe/report/timeline.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In the page, a line "@include NAME" stands for that file, and "@data" for the data. */
#define INCLUDE "@include "
#define DATA "@data"

static struct output output;
static char *page_folder; /* NULL for JSON */
static char *regret;      /* NULL unless an older report is in the way */

static char *page_file(const char *name)
{
    return format_text("%s/%s", page_folder, name);
}

void report_start(void)
{
    const char *name = settings.report_file;

    if (text_ends_with(name, ".html") || text_ends_with(name, ".htm"))
        page_folder = path_from_own_folder(PAGE_FROM_LIBDIR);
    else if (!text_ends_with(name, ".json"))
        die("the name of a report must end in .html or .json, and '%.200s' does not", name);
    json_load_library();
    output_prepare(&output, name, "the report");
    if (access(name, F_OK) == 0 && !output_is_special(name))
        regret = format_text("orrery: %s is left as it was, and is not of this run\n", name);
    drafts_set_regret(regret);
    timeline_start();
}

static bool write_data(const struct results *results, const char *command)
{
    if (report_data_write(output.stream, results, command))
        return true;
    complain("cannot put the report into JSON");
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): our own files include each other one level deep
static bool write_page(const char *name, const struct results *results, const char *command)
{
    char *path = page_file(name);
    FILE *file = fopen(path, "re");
    bool is_good = file != NULL;
    char *line = NULL;
    size_t size = 0;

    if (!file)
        complain("cannot read %s: %s", path, strerror(errno));
    while (is_good && getline(&line, &size, file) > 0) {
        if (text_after(line, INCLUDE))
            is_good = write_page(text_trim(line + strlen(INCLUDE)), results, command);
        else if (text_after(line, DATA))
            is_good = write_data(results, command);
        else
            fputs(line, output.stream);
    }
    if (file)
        fclose(file);
    free(line);
    free(path);
    return is_good;
}

bool report_write(const struct results *results, const char *command)
{
    if (!output_open(&output))
        return false;

    bool is_good =
        page_folder ? write_page("page.html", results, command) : write_data(results, command);
    if (!output_finish(&output, output_close(&output) && is_good))
        return false;
    drafts_set_regret(NULL);
    free(regret);
    regret = NULL;
    if (results->was_stopped)
        say("orrery: %s reports the run up to this failure", settings.report_file);
    return true;
}
