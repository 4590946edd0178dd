#include "process/ownership.h"

#include "base/file_id.h"
#include "base/memory.h"
#include "process/console.h"
#include "process/image/real.h"
#include "settings/settings.h"

#include <fcntl.h>
#include <unistd.h>

static struct claim {
    const struct process *owner; /* or NULL */
    struct file_id id;           /* as not every close is seen */
    bool has_copies, is_hidden;
} * claims;
static size_t claim_count, claim_capacity;

static bool is_listed(int file)
{
    return file >= STANDARD_DESCRIPTORS && (size_t)file < claim_count;
}

void ownership_claim(int file, const struct process *owner)
{
    struct file_id id;

    if (file < STANDARD_DESCRIPTORS || !file_id_of_descriptor(file, &id))
        return;
    while (!is_listed(file)) {
        claims = make_room(claims, claim_count, &claim_capacity, sizeof *claims);
        claims[claim_count++] = (struct claim){0};
    }
    claims[file] = (struct claim){.owner = owner, .id = id};
}

void ownership_drop(int file)
{
    if (is_listed(file))
        claims[file] = (struct claim){0};
}

void ownership_note_copy(int file, int copy)
{
    if (is_listed(file) && is_listed(copy))
        claims[file].has_copies = claims[copy].has_copies = true;
}

static bool still_holds(int file)
{
    struct file_id id;

    return claims[file].owner && file_id_of_descriptor(file, &id) &&
           files_are_one(id, claims[file].id);
}

int ownership_next_copy(int file, int after)
{
    if (!is_listed(file) || !claims[file].has_copies)
        return -1;
    for (int other = after + 1; (size_t)other < claim_count; other++)
        if (other != file && claims[other].has_copies &&
            claims[other].owner == claims[file].owner &&
            files_are_one(claims[other].id, claims[file].id) && still_holds(other))
            return other;
    return -1;
}

/* With shared globals, one process may well use what another has opened. */
static bool is_foreign(int file, const struct process *self)
{
    return settings.privatize && claims[file].owner != self && still_holds(file);
}

void ownership_close_others(const struct process *self)
{
    for (int file = 0; (size_t)file < claim_count; file++)
        if (is_foreign(file, self))
            REAL(close)(file);
}

void ownership_hide_others(const struct process *self)
{
    for (int file = 0; (size_t)file < claim_count; file++)
        if (is_foreign(file, self) && REAL(fcntl)(file, F_GETFD) == 0)
            claims[file].is_hidden = REAL(fcntl)(file, F_SETFD, FD_CLOEXEC) == 0;
}

void ownership_reveal(void)
{
    for (int file = 0; (size_t)file < claim_count; file++) {
        if (claims[file].is_hidden)
            REAL(fcntl)(file, F_SETFD, 0);
        claims[file].is_hidden = false;
    }
}
