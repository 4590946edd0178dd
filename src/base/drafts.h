/* Unfinished files, which must not outlive this process however it ends. */
#ifndef ORRERY_BASE_DRAFTS_H
#define ORRERY_BASE_DRAFTS_H

/* A file, or a folder with all that it holds. Block signals from making it until it is added. */
void drafts_add(const char *path);

/* The files whose paths start with `prefix`, and then their folder if that leaves it empty. */
void drafts_add_all(const char *prefix);

/* Takes what either was given off the list: the first leaves it on the disk. */
void drafts_keep(const char *path);
void drafts_discard(const char *path);

/* A line for drafts_remove() to say, about a file that was not replaced; or NULL. It is kept. */
void drafts_set_regret(const char *line);

/* Removes them all. It is async-signal-safe, and does nothing in a forked child. */
void drafts_remove(void);

#endif
