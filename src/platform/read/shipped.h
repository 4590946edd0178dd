/* The platforms that are installed with Orrery. */
#ifndef ORRERY_PLATFORM_READ_SHIPPED_H
#define ORRERY_PLATFORM_READ_SHIPPED_H

/* The file that `name` stands for, which the caller frees: itself, or else a shipped platform. */
char *shipped_resolve(const char *name);

/* The same for a command, which cannot find their folder from the library's. */
char *shipped_resolve_in(const char *folder, const char *name);

/* The file of a shipped platform, which the caller frees. Stops the job if there is none. */
char *shipped_path(const char *name);

#endif
