/* Finds installed files from the library that holds this code, so that the tree can be moved. */
#ifndef ORRERY_BASE_SYSTEM_OWN_FOLDER_H
#define ORRERY_BASE_SYSTEM_OWN_FOLDER_H

/* The path of `relative` from that library's folder, to free. */
char *path_from_own_folder(const char *relative);

#endif
