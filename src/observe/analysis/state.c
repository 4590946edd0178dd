#include "observe/analysis/state.h"

#include "model/node/messages.h"
#include "process/process.h"

#include <string.h>
#include <sys/param.h>

struct analysis analysis;

void analysis_start(void)
{
    analysis.rank_count = process_count();
    analysis.has_modelled_nodes = nodes_are_modelled;
}

void *analysis_item_create(size_t size)
{
    return memset(analysis_take(roundup(size, CACHE_LINE)), 0, size);
}
