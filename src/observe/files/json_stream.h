/*
 * Writes one JSON document as it is made. A timeline has a million numbers, and a tree of them
 * would take longer than the run. Texts still go through jansson, and none can end a script.
 */
#ifndef ORRERY_OBSERVE_FILES_JSON_STREAM_H
#define ORRERY_OBSERVE_FILES_JSON_STREAM_H

#include "observe/files/json.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Dates are written to 12 digits of `latest_date`. */
void stream_start(FILE *file, double latest_date);

/* False if jansson could not make or write a value. */
bool stream_end(void);

/* The key is a constant of ours. */
void stream_key(const char *key);

/* With a bracket or a brace. `key` may be NULL. */
void stream_open(const char *key, char bracket);
void stream_close(char bracket);

void stream_integer(int64_t number);
void stream_real(double number);
void stream_date(double seconds);
void stream_boolean(bool truth);

/* The members of an object that has some, which is then deleted. */
void stream_members(json_t *object);

#endif
