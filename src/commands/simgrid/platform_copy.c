/*
 * SimGrid reads a copy, in which elements keep their lines. It has no <config>, as the settings
 * come resolved and may hold keys that SimGrid lacks, and no profiles of hosts, which are ours.
 */
#include "commands/simgrid/platform_copy.h"

#include "base/memory.h"
#include "base/text.h"
#include "platform/xml/xml.h"

#include <errno.h>
#include <libgen.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <xbt/config.h>

#define PROLOGUE                                                                                   \
    "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>"            \
    "<platform version='4.1'>"

/* The one call that SimGrid's C interface lacks: Link::set_host_wifi_rate(). */
void set_wifi_level(const_sg_link_t link, const_sg_host_t host,
                    int level) __asm__("_ZNK7simgrid3s4u4Link18set_host_wifi_rateEPKNS0_4HostEi");

struct copy {
    FILE *file;
    long line;
    char *const *changes;
};

static void put_text(struct copy *copy, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"", *text))
            fprintf(copy->file, "&#%d;", *text);
        else
            fputc(*text, copy->file);
        copy->line += *text == '\n';
    }
}

static const char *changed_value(const struct copy *copy, const char *name, const char *value)
{
    for (char *const *change = copy->changes; *change; change++) {
        const char *rest = text_after(*change, name);
        if (rest && *rest == '=')
            return rest + 1;
    }
    return value;
}

static void put_attributes(struct copy *copy, const struct element *element)
{
    const char *name = strchr(element->name, '\0') + 1;

    while (*name) {
        const char *value = strchr(name, '\0') + 1;
        bool is_profile = text_position("speed_file availability_file state_file", name) >= 0;
        if (!is_profile || xml_is(element, "link")) {
            fprintf(copy->file, " %s=\"", name);
            put_text(copy, xml_is(element, "cluster") ? changed_value(copy, name, value) : value);
            fputc('"', copy->file);
        }
        name = strchr(value, '\0') + 1;
    }
}

static bool is_left_out(const struct element *element)
{
    if (xml_is(element, "trace_connect"))
        return text_position("HOST_AVAIL SPEED", xml_text(element, "kind", "HOST_AVAIL")) >= 0;
    return xml_is(element, "config") || xml_is(element, "random");
}

static void go_to_line(struct copy *copy, long line)
{
    for (; copy->line < line; copy->line++)
        fputc('\n', copy->file);
}

static void put_children(struct copy *copy, const struct element *parent);

static void put_element(struct copy *copy, const struct element *element)
{
    fprintf(copy->file, "<%s", element->name);
    put_attributes(copy, element);
    fputc('>', copy->file);
    if (element->text && xml_is(element, "trace")) {
        go_to_line(copy, element->text_line);
        put_text(copy, element->text);
    }
    put_children(copy, element);
    fprintf(copy->file, "</%s>", element->name);
}

static void put_children(struct copy *copy, const struct element *parent)
{
    XML_EACH_CHILD (element, parent) {
        /* SimGrid 4.0 crashes on a torus or a fat tree that is in no zone. */
        bool needs_zone = !parent->parent && xml_is(element, "cluster");
        if (is_left_out(element))
            continue;
        go_to_line(copy, element->line);
        if (needs_zone) {
            fputs("<zone routing='Full' id=\"around ", copy->file);
            put_text(copy, xml_text(element, "id", NULL));
            fputs("\">", copy->file);
        }
        put_element(copy, element);
        if (needs_zone)
            fputs("</zone>", copy->file);
    }
}

/* No XML says at which of a Wi-Fi link's rates a station runs, so all take the first. */
static void attach_stations(const struct element *parent)
{
    XML_EACH_CHILD (element, parent) {
        attach_stations(element);
        if (!xml_is(element, "link") ||
            text_position("WIFI", xml_text(element, "sharing_policy", "SHARED")) < 0)
            continue;
        sg_link_t link = sg_link_by_name(xml_text(element, "id", NULL));
        XML_EACH_CHILD (station, parent)
            if (xml_is(station, "host"))
                set_wifi_level(link, sg_host_by_name(xml_text(station, "id", NULL)), 0);
    }
}

/* Profiles are looked for beside the original. */
static void search_beside(const char *path)
{
    char *folder = duplicate_text(path);

    sg_cfg_set_string("path", dirname(folder));
    free(folder);
}

void platform_copy_load(const char *path, char *const *changes)
{
    struct element *root = xml_read(path);
    int file = memfd_create("platform", 0);
    struct copy copy = {file < 0 ? NULL : fdopen(file, "w"), 1, changes};

    if (!copy.file)
        die("cannot copy %s for SimGrid: %s", path, strerror(errno));
    fputs(PROLOGUE, copy.file);
    put_children(&copy, root);
    fputs("</platform>\n", copy.file);
    if (fflush(copy.file) != 0 || ferror(copy.file))
        die("cannot copy %s for SimGrid: %s", path, strerror(errno));

    char *copy_path = format_text("/proc/self/fd/%d", file);
    search_beside(path);
    simgrid_load_platform(copy_path);
    attach_stations(root);
    free(copy_path);
    fclose(copy.file);
    xml_destroy(root);
}
