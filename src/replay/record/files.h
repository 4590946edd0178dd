/*
 * The files of a trace that is being written: one for each rank, and their index. None stays open,
 * so there may be more ranks than descriptors. A failure removes them all and stops the job.
 */
#ifndef ORRERY_REPLAY_RECORD_FILES_H
#define ORRERY_REPLAY_RECORD_FILES_H

#include <stdbool.h>
#include <sys/types.h>

void trace_files_open(const char *index, int rank_count);

/* The size of the rank's file so far. */
off_t trace_files_position(int rank);

void trace_files_append(int rank, const char *bytes, size_t length);

/* Replaces bytes that were appended. */
void trace_files_amend(int rank, off_t position, const char *bytes, size_t length);

/* The index appears last, so a trace that has one is whole. The one that it replaces goes. */
void trace_files_close(bool as_one_file);

#endif
