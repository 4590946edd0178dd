/* Turns the words of a command line into the parts of a campaign's definition, or refuses them. */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_GRID_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_GRID_H

#include <jansson.h>

/* Each takes an option's value, and adds to the axis if `axes` has it already. */
void grid_add_ranks(json_t *axes, const char *list);
void grid_add_platforms(json_t *axes, const char *list);
void grid_add_setting(json_t *axes, const char *key_and_list);
void grid_add_parameter(json_t *axes, const char *name_and_list);

/* The words, which end with NULL, checked against the axes. `input` may be NULL. */
json_t *grid_command(const json_t *axes, char *const *words, const char *input);

/* Refuses text that is not UTF-8. */
json_t *grid_text(const char *text);

#endif
