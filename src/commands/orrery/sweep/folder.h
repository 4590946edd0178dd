/*
 * A sweep's folder, which is its only state. campaign.json defines it, and a run is finished when
 * runs/N.json exists. Both appear whole or not at all, so a sweep can be killed at any moment.
 */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_FOLDER_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_FOLDER_H

#include "commands/orrery/sweep/campaign.h"

struct sweep {
    const char *name; /* the folder, as the user wrote it */
    char *path;       /* absolute */
    struct campaign campaign;
};

/* With a definition, starts that campaign or checks that the folder holds it. */
struct sweep folder_open(const char *name, json_t *definition);

/* Stops the command if another is starting runs from this folder. */
void folder_claim(const struct sweep *sweep);

/* Goes to where the campaign's commands run, and checks that this is the Orrery that began it. */
void folder_prepare_to_run(const struct sweep *sweep);

/* Makes it if need be. */
void folder_add_subfolder(const struct sweep *sweep, const char *name);

/* To free. */
char *folder_file(const struct sweep *sweep, const char *name);
char *folder_run_file(const struct sweep *sweep, size_t run, const char *extension);

/* Reading gives NULL if there is no such file, and stops at one of another version. */
json_t *document_read(const char *path);
void document_write(const char *path, const json_t *document);

#endif
