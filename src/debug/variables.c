#include "debug/variables.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/ranges/spans.h"
#include "debug/backtrace.h"
#include "debug/python.h"
#include "dwarf/module.h"
#include "process/image/addresses.h"
#include "process/life.h"

enum {
    /* DWARF's numbers for the registers of x86-64. */
    FRAME_POINTER = 6,
    STACK_POINTER = 7,
    BYTES_WITHOUT_SYMBOL = 256
};

enum anchor {
    AT_UNKNOWN,
    AT_ZERO,
    AT_FRAME_TOP,
    AT_FRAME_POINTER,
    AT_STACK_POINTER
};

struct location {
    enum anchor anchor;
    uintptr_t offset;
};

struct declared {
    struct variable variable;
    struct location location;
    int inlining; /* how many inlined calls it is inside; -1 outside any function */
    bool is_in_scope;
};

/* The variables of the function, and of the file, that one instruction is in. */
struct scene {
    struct declared *items;
    size_t count, capacity;
    int inlining; /* of the instruction */
    Dwarf_Addr address, bias;
    struct location frame_base;
};

static enum anchor anchor_of_register(int number)
{
#ifdef __x86_64__
    if (number == FRAME_POINTER || number == STACK_POINTER)
        return number == FRAME_POINTER ? AT_FRAME_POINTER : AT_STACK_POINTER;
#endif
    (void)number;
    return AT_UNKNOWN;
}

static struct location read_location(const struct scene *scene, Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *step = NULL;
    size_t steps = 0;

    if (!elfutils.dwarf_attr(entry, name, &attribute) ||
        elfutils.dwarf_getlocation_addr(&attribute, scene->address, &step, &steps, 1) != 1 ||
        steps != 1)
        return (struct location){AT_UNKNOWN, 0};
    if (step->atom == DW_OP_addr)
        return (struct location){AT_ZERO, step->number + scene->bias};
    if (step->atom == DW_OP_call_frame_cfa)
        return (struct location){AT_FRAME_TOP, 0};
    if (step->atom == DW_OP_fbreg)
        return (struct location){scene->frame_base.anchor, scene->frame_base.offset + step->number};
    if (name == DW_AT_frame_base && step->atom < DW_OP_breg0)
        return (struct location){anchor_of_register(step->atom - DW_OP_reg0), 0};
    return (struct location){anchor_of_register(step->atom - DW_OP_breg0), step->number};
}

static void read_element(struct variable *variable, Dwarf_Die *type)
{
    while (type && elfutils.dwarf_tag(type) == DW_TAG_array_type)
        type = entry_type(type, type);
    if (!type || elfutils.dwarf_tag(type) != DW_TAG_base_type)
        return;
    variable->element_name = entry_text(type, DW_AT_name);
    variable->element_size = entry_number(type, DW_AT_byte_size);
    variable->encoding = (unsigned)entry_number(type, DW_AT_encoding);
}

static void add_variable(struct scene *scene, Dwarf_Die *entry, int inlining, bool is_in_scope)
{
    struct declared declared = {.variable.name = entry_text(entry, DW_AT_name),
                                .location = read_location(scene, entry, DW_AT_location),
                                .inlining = inlining,
                                .is_in_scope = is_in_scope};
    Dwarf_Die type;
    Dwarf_Word size = 0;

    if (declared.location.anchor == AT_UNKNOWN || !declared.variable.name ||
        !entry_type(entry, &type) || elfutils.dwarf_aggregate_size(&type, &size) != 0)
        return;
    declared.variable.size = size;
    read_element(&declared.variable, &type);
    scene->items = make_room(scene->items, scene->count, &scene->capacity, sizeof declared);
    scene->items[scene->count++] = declared;
}

static void read_scope(struct scene *scene, Dwarf_Die *scope, int inlining, bool is_in_scope)
{
    Dwarf_Die child;

    if (is_in_scope && inlining > scene->inlining)
        scene->inlining = inlining;
    FOR_EACH_CHILD (child, scope) {
        int tag = elfutils.dwarf_tag(&child);

        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
            add_variable(scene, &child, inlining, is_in_scope);
        else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
            read_scope(scene, &child, inlining + (tag == DW_TAG_inlined_subroutine),
                       elfutils.dwarf_haspc(&child, scene->address) > 0);
    }
}

/* A function may be declared within another, though its code lies apart. */
static bool read_function_within(struct scene *scene, Dwarf_Die *parent)
{
    Dwarf_Die child;

    FOR_EACH_CHILD (child, parent) {
        int tag = elfutils.dwarf_tag(&child);

        if (tag == DW_TAG_subprogram && elfutils.dwarf_haspc(&child, scene->address) > 0) {
            scene->frame_base = read_location(scene, &child, DW_AT_frame_base);
            read_scope(scene, &child, 0, true);
            return true;
        }
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_namespace || tag == DW_TAG_module) &&
            read_function_within(scene, &child))
            return true;
    }
    return false;
}

static void read_scene(void *subject)
{
    struct scene *scene = subject;
    const struct module *module = module_at(scene->address);
    Dwarf_Die *unit = module ? module_unit_at(module, scene->address, &scene->bias) : NULL;

    if (!unit)
        return;
    scene->address -= scene->bias;
    read_scope(scene, unit, -1, true);
    read_function_within(scene, unit);
}

static const struct scene *scene_at(uintptr_t instruction)
{
    static struct map scenes;
    struct scene **scene = (struct scene **)map_slot(&scenes, &instruction, sizeof instruction);

    if (!*scene) {
        *scene = allocate_zeroed(1, sizeof **scene);
        (*scene)->address = instruction;
        elfutils_call_with_room(read_scene, *scene);
    }
    return *scene;
}

/* False if there are too many. */
static bool add_found(struct variables *found, struct variable variable)
{
    if (found->count == MOST_VARIABLES_AT_ONE_PLACE)
        return false;
    found->items[found->count++] = variable;
    return true;
}

static void find_in_frame(uintptr_t address, const struct stack_frame *frame,
                          struct variables *found)
{
    const uintptr_t anchors[] = {[AT_FRAME_TOP] = frame->top,
                                 [AT_FRAME_POINTER] = frame->frame_pointer,
                                 [AT_STACK_POINTER] = frame->bottom};
    const struct scene *scene = scene_at(frame->instruction);
    bool is_any_in_scope = false;
    bool has_all = true;

    for (size_t i = 0; i < scene->count; i++) {
        const struct declared *declared = &scene->items[i];
        struct variable variable = declared->variable;

        variable.start = anchors[declared->location.anchor] + declared->location.offset;
        if (address - variable.start >= variable.size)
            continue;
        /* An array that is passed down may be mere storage, as in Fortran's work arrays. */
        if (!frame->is_innermost ||
            (declared->inlining >= 0 && declared->inlining != scene->inlining))
            variable.element_name = NULL;
        is_any_in_scope |= declared->is_in_scope;
        has_all &= add_found(found, variable);
    }
    if (!is_any_in_scope || !has_all)
        found->count = 0;
}

struct symbol {
    struct span span;
    const char *name;
};

static void read_symbol(void *subject)
{
    struct symbol *symbol = subject;
    const struct module *module = module_at(symbol->span.low);
    GElf_Off offset = 0;
    GElf_Sym entry;
    const char *name = module && module->contents
                           ? elfutils.dwfl_module_addrinfo(module->contents, symbol->span.low,
                                                           &offset, &entry, NULL, NULL, NULL)
                           : NULL;

    if (!name || GELF_ST_TYPE(entry.st_info) != STT_OBJECT || offset >= entry.st_size)
        return;
    symbol->name = name;
    symbol->span.low -= offset;
    symbol->span.high = symbol->span.low + entry.st_size;
}

/* libdw reads the whole table for each, so the answers are kept, and so is their absence. */
static const struct symbol *symbol_at(uintptr_t address)
{
    static struct spans symbols;
    struct symbol *symbol = (struct symbol *)spans_find(&symbols, address, address + 1, NULL, NULL);

    if (!symbol) {
        symbol = allocate(1, sizeof *symbol);
        *symbol = (struct symbol){.span = {.low = address, .high = address + BYTES_WITHOUT_SYMBOL}};
        elfutils_call_with_room(read_symbol, symbol);
        spans_add(&symbols, &symbol->span);
    }
    return symbol->name ? symbol : NULL;
}

static void find_static(uintptr_t address, uintptr_t site, struct variables *found)
{
    const struct symbol *symbol = symbol_at(address);

    if (!symbol)
        return;
    if (!python_locate(site))
        find_in_frame(address, &(struct stack_frame){.instruction = site, .is_innermost = true},
                      found);
    if (!add_found(found, (struct variable){.name = symbol->name,
                                            .start = symbol->span.low,
                                            .size = symbol->span.high - symbol->span.low}))
        found->count = 0;
}

void variables_find(uintptr_t address, uintptr_t site, struct variables *found)
{
    struct stack_frame frame;

    found->count = 0;
    if (object_at((const void *)address))
        find_static(address, site, found);
    else if (backtrace_find_frame(address, &frame) == IN_FRAME)
        find_in_frame(address, &frame, found);
}
