#include "observe/report/report.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/own_folder.h"
#include "base/text.h"
#include "observe/files/job_output.h"
#include "observe/report/data.h"
#include "observe/report/timeline.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* In the page, a line "@include NAME" stands for that file, and "@data" for the data. */
#define INCLUDE "@include "
#define DATA "@data"

enum {
    DIGITS = 12
};

static struct output output;
static char *page_folder; /* NULL for JSON */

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
    timeline_start();
}

/* No text of the user's can then end the script element that holds it. */
static int write_without_tags(const char *text, size_t length, void *stream)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '<')
            fputs("\\u003c", stream);
        else
            putc_unlocked(text[i], stream);
    }
    return 0;
}

static bool write_data(const json_t *data)
{
    if (json.dump(data, write_without_tags, output.stream,
                  JSON_COMPACT | JSON_REAL_PRECISION(DIGITS)) != 0) {
        complain("cannot put the report into JSON");
        return false;
    }
    fputc('\n', output.stream);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): our own files include each other one level deep
static bool write_page(const char *name, const json_t *data)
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
            is_good = write_page(text_trim(line + strlen(INCLUDE)), data);
        else if (text_after(line, DATA))
            is_good = write_data(data);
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

    json_t *data = report_data(results, command);
    bool is_good = page_folder ? write_page("page.html", data) : write_data(data);
    json.delete(data);
    return output_finish(&output, output_close(&output) && is_good);
}
