#include "base/file_id.h"

bool file_id_of_descriptor(int file, struct file_id *id)
{
    struct stat status;

    if (fstat(file, &status) != 0)
        return false;
    *id = file_id_of(&status);
    return true;
}

bool descriptors_are_one_file(int first, int second)
{
    struct file_id one;
    struct file_id other;

    return file_id_of_descriptor(first, &one) && file_id_of_descriptor(second, &other) &&
           files_are_one(one, other);
}

bool paths_are_one_file(const char *first, const char *second)
{
    struct stat one;
    struct stat other;

    return stat(first, &one) == 0 && stat(second, &other) == 0 &&
           files_are_one(file_id_of(&one), file_id_of(&other));
}

/* By its numbers, as a container has a node of its own for it. */
bool descriptor_is_null_device(int file)
{
    struct stat own;
    struct stat null;

    return fstat(file, &own) == 0 && S_ISCHR(own.st_mode) && stat("/dev/null", &null) == 0 &&
           own.st_rdev == null.st_rdev;
}
