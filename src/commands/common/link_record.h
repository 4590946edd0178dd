/* How a program was linked, kept in a section of it that is never loaded. */
#ifndef ORRERY_COMMANDS_COMMON_LINK_RECORD_H
#define ORRERY_COMMANDS_COMMON_LINK_RECORD_H

#include "commands/common/command.h"

#include <stdbool.h>
#include <stdio.h>

struct link_record {
    const char *folder;
    struct command command; /* a compiler wrapper's name, and its arguments */
    char *bytes;            /* hold the texts of a record that was read */
};

/* As assembly source. */
void link_record_write(FILE *assembly, const struct link_record *record);

/* False if the file is not a program with a record. */
bool link_record_read(const char *path, struct link_record *record);

bool link_record_is_in(const char *path);

#endif
