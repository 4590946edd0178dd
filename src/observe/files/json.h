/* jansson, loaded privately: a program may have a copy of its own. */
#ifndef ORRERY_OBSERVE_FILES_JSON_H
#define ORRERY_OBSERVE_FILES_JSON_H

#include <jansson.h>

extern struct jansson {
    __typeof__(json_pack) *pack;
    __typeof__(json_array) *array;
    __typeof__(json_array_append_new) *append;
    __typeof__(json_object_set_new) *set;
    __typeof__(json_dump_callback) *dump;
    __typeof__(json_dumps) *text_of;
    __typeof__(json_delete) *delete;
} json;

/* Stops the job if it is missing. */
void json_load_library(void);

/* The text as a JSON string, quotes and all, to free. */
char *json_quote(const char *text);

#endif
