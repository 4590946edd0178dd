/* Categories of control variables: a setting is in the one that its name begins with. */
#include "base/text.h"
#include "mpi/calls/tool.h"
#include "mpi/tool/tool.h"
#include "settings/settings.h"

#include <string.h>

static const struct {
    const char *name, *description;
} categories[] = {
    {"smpi", "How MPI calls and computation are timed"},
    {"network", "The model of the network"},
    {"precision", "The precision of simulated time"},
    {"contexts", "The threads that ranks run on"},
    {"orrery", "What SimGrid has no key for"},
    {"bus", "The bus model of the network"},
    {"plugin", "Plug-ins to turn on"},
    {"path", "Where profiles are looked for"},
    {"ns3", "SimGrid's packet-level model"},
    {"maxmin", "SimGrid's sharing solver"},
    {"bmf", "SimGrid's solver for bottleneck maximal fairness"},
    {"tracing", "Traces of the run"},
};

static int check_category(int index)
{
    return index >= 0 && (size_t)index < LENGTH_OF(categories) ? MPI_SUCCESS
                                                               : MPI_T_ERR_INVALID_INDEX;
}

/* Returns how many it has, and lists as many as there is room for. */
static int list_variables(int category, int room, int *indices)
{
    int count = 0;

    for (size_t i = 0; i < settings_count(); i++) {
        const char *rest = text_after(settings_name(i), categories[category].name);
        if (!rest || (*rest && *rest != '/'))
            continue;
        if (count < room)
            indices[count] = (int)i;
        count++;
    }
    return count;
}

int mpi_t_category_get_num(struct rank *self, int *num_cat)
{
    (void)self;
    *num_cat = (int)LENGTH_OF(categories);
    return MPI_SUCCESS;
}

int mpi_t_category_get_index(struct rank *self, const char *name, int *cat_index)
{
    (void)self;
    for (size_t i = 0; i < LENGTH_OF(categories); i++) {
        if (strcmp(name, categories[i].name) == 0) {
            *cat_index = (int)i;
            return MPI_SUCCESS;
        }
    }
    return MPI_T_ERR_INVALID_NAME;
}

int mpi_t_category_get_info(struct rank *self, int cat_index, char *name, int *name_len, char *desc,
                            int *desc_len, int *num_cvars, int *num_pvars, int *num_categories)
{
    int error = check_category(cat_index);

    (void)self;
    if (error)
        return error;
    tool_give_text(categories[cat_index].name, name, name_len);
    tool_give_text(categories[cat_index].description, desc, desc_len);
    tool_give_int(list_variables(cat_index, 0, NULL), num_cvars);
    tool_give_int(0, num_pvars);
    tool_give_int(0, num_categories);
    return MPI_SUCCESS;
}

int mpi_t_category_get_cvars(struct rank *self, int cat_index, int len, int indices[])
{
    int error = check_category(cat_index);

    (void)self;
    if (!error)
        list_variables(cat_index, len, indices);
    return error;
}

int mpi_t_category_list_none(struct rank *self, int cat_index)
{
    (void)self;
    return check_category(cat_index);
}

int mpi_t_category_get_num_events(struct rank *self, int cat_index, int *num_events)
{
    int error = check_category(cat_index);

    return error ? error : mpi_t_count_none(self, num_events);
}
