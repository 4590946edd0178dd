/* The properties that the energy plug-ins read. Without the plug-in a bad one is only a warning. */
#include "platform/read/loader.h"

#include "settings/settings.h"

#include <stdlib.h>

enum {
    MOST_FIGURES = 3
};

static void object(struct property property, const char *form, enum plugin plugin)
{
    if (settings.plugins & plugin)
        XML_REFUSE(property.element, "%s=\"%.200s\" is not %s", property.id, property.value, form);
    XML_WARN(property.element, "%s=\"%.200s\" is not %s", property.id, property.value, form);
}

/* Reads "1:2:3". Returns how many figures there are: 0 for NULL, a fault or too many. */
static int parse_watts(char *list, double figures[MOST_FIGURES])
{
    int count = 0;

    for (; list; count++)
        if (count == MOST_FIGURES ||
            !units_parse(strsep(&list, ":"), QUANTITY_PLAIN, &figures[count]) || figures[count] < 0)
            return 0;
    return count;
}

static bool parse_pstates(const char *text, double off, struct host_spec *pstates, uint32_t count)
{
    char *list = duplicate_text(text);
    char *rest = list;
    bool is_right = true;

    for (uint32_t i = 0; is_right && i < count; i++) {
        double watts[MOST_FIGURES] = {0};
        int figures = parse_watts(strsep(&rest, ","), watts);
        is_right = figures >= 2;
        if (is_right)
            pstates[i].wattage =
                (struct wattage){true, watts[0], watts[figures - 2], watts[figures - 1], off};
    }
    is_right = is_right && !rest;
    free(list);
    return is_right;
}

void read_host_wattage(const struct element *element, struct host_spec *pstates, uint32_t count)
{
    struct property on = find_property(element, "wattage_per_state watt_per_state");
    struct property off = find_property(element, "wattage_off watt_off");
    double watts_off = 0;

    if (off.element && (!units_parse(off.value, QUANTITY_PLAIN, &watts_off) || watts_off < 0))
        object(off, "a number of watts", PLUGIN_HOST_ENERGY);
    if (on.element && !parse_pstates(on.value, watts_off, pstates, count))
        object(on, "IDLE:LEAST:FULL or IDLE:FULL watts for each speed, with commas between",
               PLUGIN_HOST_ENERGY);
}

struct wattage read_link_wattage(const struct element *element)
{
    struct property range = find_property(element, "wattage_range watt_range");
    double watts[MOST_FIGURES] = {0};

    if (!range.element)
        return (struct wattage){0};

    char *list = duplicate_text(range.value);
    bool is_right = parse_watts(list, watts) == 2;
    free(list);
    if (!is_right)
        object(range, "IDLE:FULL watts", PLUGIN_LINK_ENERGY);
    return (struct wattage){is_right, watts[0], watts[0], watts[1], 0};
}
