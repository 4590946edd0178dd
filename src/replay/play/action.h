/* One line of a trace, read a field at a time. Read them all before anything suspends. */
#ifndef ORRERY_REPLAY_PLAY_ACTION_H
#define ORRERY_REPLAY_PLAY_ACTION_H

#include "replay/format.h"
#include "replay/play/source.h"

struct action {
    int rank;
    const char *name; /* in lower case */
    char *rest;
    bool has_option[TRACE_OPTIONS];
    long long options[TRACE_OPTIONS]; /* 0 where there is none */
};

/* Alters the line, and points into it. */
void action_parse(struct action *action, int rank, char *line);

bool action_has_field(const struct action *action);

/* These refuse a field that is missing or out of range. `what` names it. */
double action_amount(struct action *action, const char *what);
long long action_integer(struct action *action, const char *what, long long least, long long most);
MPI_Count action_count(struct action *action);

/* As line_name() wrote it. */
void action_name(struct action *action, char *name, size_t size);

/* `usual` if the line has ended. */
struct datatype *action_type(struct action *action, struct datatype *usual);

/* Refuses a line that has more. */
void action_finish(const struct action *action);

/* Memory for that many elements, whose contents do not matter. */
struct buffer action_buffer(const struct action *action, MPI_Count count, struct datatype *type);

#endif
