/* Asks the dynamic loader what it would load, as ldd does. The program is not run. */
#ifndef ORRERY_COMMANDS_SMPIRUN_LOADER_H
#define ORRERY_COMMANDS_SMPIRUN_LOADER_H

/* Whether its complaints reach the user. */
enum loader_voice {
    LOADER_QUIET,
    LOADER_HEARD
};

/*
 * The file that `program` would get for `library`, to free. It is empty if the loader finds none,
 * and NULL if neither the program nor its libraries need one.
 */
char *loader_find(const char *loader, const char *program, const char *library,
                  enum loader_voice voice);

#endif
