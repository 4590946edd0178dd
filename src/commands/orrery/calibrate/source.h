/* A text that is read a line at a time. Whatever is wrong in it stops the command, with its line.
 */
#ifndef ORRERY_COMMANDS_ORRERY_CALIBRATE_SOURCE_H
#define ORRERY_COMMANDS_ORRERY_CALIBRATE_SOURCE_H

#include <stdbool.h>

struct source {
    const char *path;
    char *rest; /* is cut up as it is read */
    long line;
};

/* The next line that is not blank, trimmed, or NULL. */
char *source_next_line(struct source *source);

/* `word` may be NULL, which is a fault. `what` names the number for the message. */
double source_number(const struct source *source, const char *word, const char *what, double least,
                     double most);
double source_bytes(const struct source *source, const char *word);

#endif
