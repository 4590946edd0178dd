/* Tells files apart by what they are, not by the names or descriptors that lead to them. */
#ifndef ORRERY_BASE_FILE_ID_H
#define ORRERY_BASE_FILE_ID_H

#include <stdbool.h>
#include <sys/stat.h>

/* It has no padding, and so may be the key of a map. */
struct file_id {
    dev_t device;
    ino_t inode;
};

static inline struct file_id file_id_of(const struct stat *status)
{
    return (struct file_id){status->st_dev, status->st_ino};
}

static inline bool files_are_one(struct file_id one, struct file_id other)
{
    return one.device == other.device && one.inode == other.inode;
}

/* False if the descriptor is not open. */
bool file_id_of_descriptor(int file, struct file_id *id);

/* False if either leads nowhere. */
bool descriptors_are_one_file(int first, int second);
bool paths_are_one_file(const char *first, const char *second);

bool descriptor_is_null_device(int file);

#endif
