#include "observe/analysis/places.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/text.h"
#include "compute/intercept/names.h"
#include "debug/source.h"
#include "observe/analysis/wording.h"
#include "settings/settings.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_INLINED = 16
};

struct roster sites;

static struct map site_of_address;

bool call_polls(const char *name)
{
    return text_after(name, "MPI_Test") || text_after(name, "MPI_Request_get_status") ||
           text_position("MPI_Iprobe MPI_Improbe MPI_Win_test MPI_Parrived", name) >= 0;
}

struct site *site_at(const char *name, uintptr_t address)
{
    const uintptr_t key[] = {(uintptr_t)name, address};
    void **slot = map_slot(&site_of_address, key, sizeof key);

    if (!*slot) {
        struct site site = {.name = name,
                            .address = address,
                            .polls = call_polls(name),
                            .uses_file = text_after(name, "MPI_File_") != NULL,
                            .initialises = text_position("MPI_Init MPI_Init_thread", name) >= 0};
        struct site *made = *slot = roster_add(&sites, pool_take(roundup(sizeof site, CACHE_LINE)));

        *made = site;
        made->in_call = (struct account){.kind = PATH_IN_CALL, .site = made};
        made->in_network = (struct account){.kind = PATH_NETWORK, .site = made};
    }
    return *slot;
}

static struct place describe(struct source_place source)
{
    if (!source.file)
        return (struct place){settings.replay_file ? "the trace" : "an unknown place", "", "", 0};

    char *file = make_line(source.file);
    const char *name = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    return (struct place){
        .label = source.line ? format_text("%s:%d", name, source.line)
                             : format_text("%s+%#" PRIxPTR, name, source.offset),
        .function = make_line(source.function ? source.function : ""),
        .file = file,
        .line = source.line,
    };
}

const struct place *place_at(uintptr_t address)
{
    static struct map place_of_address;
    void **slot = map_slot(&place_of_address, &address, sizeof address);

    if (!*slot) {
        struct place place = describe(address ? source_locate(address) : (struct source_place){0});
        *slot = duplicate(&place, 1, sizeof place);
    }
    return *slot;
}

const struct nest_of_places *places_at(uintptr_t address)
{
    static struct map nest_of_address;
    struct source_place sources[MOST_INLINED] = {0};
    void **slot = map_slot(&nest_of_address, &address, sizeof address);

    if (*slot)
        return *slot;

    size_t count = address ? source_locate_inlined(address, sources, MOST_INLINED) : 1;
    struct nest_of_places *nest = *slot = allocate(1, sizeof *nest + count * sizeof *nest->places);
    nest->count = count;
    for (size_t i = 0; i < count; i++) {
        char *name = sources[i].function ? symbol_readable(sources[i].function) : NULL;

        sources[i].function = name;
        nest->places[i] = describe(sources[i]);
        free(name);
    }
    return nest;
}

void *first_with(struct map *firsts, char *key, void *item)
{
    void **slot = map_slot_text(firsts, key);

    free(key);
    if (!*slot)
        *slot = item;
    return *slot;
}

static double site_weight(const void *item)
{
    const struct site *site = item;

    return site->kept == site ? tally_in_mpi(&site->tally) : -1;
}

void sites_resolve(void)
{
    struct map firsts = {0};

    for (size_t i = 0; i < sites.count; i++) {
        struct site *site = sites.items[i];

        site->place = place_at(site->address);
        site->kept = first_with(
            &firsts, format_text("%s\n%s\n%s", site->name, site->place->file, site->place->label),
            site);
        if (site->kept != site) {
            tally_add(&site->kept->tally, &site->tally);
            site->kept->in_call.on_path += site->in_call.on_path;
            site->kept->in_network.on_path += site->in_network.on_path;
        }
    }
    roster_sort(&sites, site_weight);
    sites.count = firsts.count;
    for (size_t i = 0; i < sites.count; i++)
        ((struct site *)sites.items[i])->number = i;
    map_destroy(&firsts, NULL);
}
