/* Looks for a file in a list of folders such as PATH. */
#ifndef ORRERY_BASE_SYSTEM_SEARCH_H
#define ORRERY_BASE_SYSTEM_SEARCH_H

#include <stdbool.h>

/*
 * The first FOLDER/NAME that is wanted, to free, or NULL. `folders` has colons between its entries,
 * of which the empty ones are passed over. It may be NULL.
 */
char *search_folders(const char *folders, const char *name, bool (*is_wanted)(const char *path));

#endif
