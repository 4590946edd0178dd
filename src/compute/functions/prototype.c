/* By the rules of the System V ABI for x86-64. */
#include "compute/functions/prototype.h"

#include "base/memory.h"
#include "compute/functions/liveness.h"

#include <stdlib.h>

enum {
    FLOAT_REGISTERS = 8,
    WORD = 8,
    LARGEST_IN_REGISTERS = 2 * WORD,
    LARGEST_RESULT = 1 << 16,
};

struct places {
    size_t integers, floats, stack_words;
};

static bool find_function(Dwarf_Die *scope, Dwarf_Addr address, Dwarf_Die *function)
{
    Dwarf_Die child;

    FOR_EACH_CHILD (child, scope) {
        int tag = elfutils.dwarf_tag(&child);

        if (tag == DW_TAG_subprogram && elfutils.dwarf_haspc(&child, address) > 0) {
            *function = child;
            return true;
        }
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_module || tag == DW_TAG_namespace) &&
            find_function(&child, address, function))
            return true;
    }
    return false;
}

/* With -g1, functions have neither parameters nor results. */
static bool has_types(Dwarf_Die *unit)
{
    Dwarf_Die child;

    FOR_EACH_CHILD (child, unit)
        if (elfutils.dwarf_tag(&child) == DW_TAG_base_type)
            return true;
    return false;
}

static bool is_real(Dwarf_Die *type)
{
    Dwarf_Word encoding = entry_number(type, DW_AT_encoding);

    return encoding == DW_ATE_float || encoding == DW_ATE_complex_float;
}

static size_t size_of(Dwarf_Die *type)
{
    Dwarf_Word size = 0;

    return elfutils.dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

static bool is_scalar(Dwarf_Die *type)
{
    int tag = elfutils.dwarf_tag(type);

    return tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type;
}

static bool is_integer(Dwarf_Die *type)
{
    return type && is_scalar(type) && !is_real(type) && size_of(type) > 0 && size_of(type) <= WORD;
}

static bool is_reference(Dwarf_Die *type)
{
    int tag = elfutils.dwarf_tag(type);

    return tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type;
}

static bool is_address(Dwarf_Die *type)
{
    return elfutils.dwarf_tag(type) == DW_TAG_pointer_type || is_reference(type);
}

/* Whether it has a destructor, or holds something that has, or is not described here. */
static bool is_object(Dwarf_Die *type)
{
    Dwarf_Die child;
    Dwarf_Die part;

    if (is_scalar(type) || is_address(type))
        return false;
    if (size_of(type) == 0 || (entry_type(type, &part) && is_object(&part)))
        return true;
    FOR_EACH_CHILD (child, type) {
        int tag = elfutils.dwarf_tag(&child);
        const char *name = entry_text(&child, DW_AT_name);
        Dwarf_Attribute found;

        if (tag == DW_TAG_subprogram && name && *name == '~')
            return true;
        if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
            !elfutils.dwarf_attr_integrate(&child, DW_AT_declaration, &found) &&
            entry_type(&child, &part) && is_object(&part))
            return true;
    }
    return false;
}

static void describe_result(struct signature *signature, Dwarf_Die *function)
{
    Dwarf_Die type;

    if (!entry_type(function, &type)) {
        signature->result = RESULT_NONE;
    } else if (is_address(&type)) {
        signature->result = RESULT_POINTER;
    } else if (is_object(&type) || size_of(&type) > LARGEST_RESULT) {
        signature->result = RESULT_OBJECT;
    } else if (is_scalar(&type) || size_of(&type) <= LARGEST_IN_REGISTERS) {
        signature->result = RESULT_IN_REGISTERS;
    } else {
        signature->result = RESULT_IN_MEMORY;
        signature->result_size = size_of(&type);
    }
}

static size_t take_word(struct places *places)
{
    if (places->integers < ARGUMENT_REGISTERS)
        return places->integers++;
    return ARGUMENT_REGISTERS + places->stack_words++;
}

static void add(struct signature *signature, struct parameter parameter, Dwarf_Die *entry)
{
    const char *name = entry ? entry_text(entry, DW_AT_name) : NULL;

    if (signature->count == MOST_ARGUMENTS)
        return;
    parameter.name = name ? duplicate_text(name) : NULL;
    signature->parameters[signature->count++] = parameter;
}

/* False for a structure or a long real, after which the places are not known. */
static bool add_parameter(struct signature *signature, struct places *places, Dwarf_Die *entry,
                          bool is_fortran)
{
    Dwarf_Die type;
    Dwarf_Die target;

    if (!entry_type(entry, &type))
        return false;
    if (is_fortran || is_integer(&type)) {
        size_t place = take_word(places);
        if (is_integer(&type))
            add(signature,
                (struct parameter){NULL, place, size_of(&type),
                                   is_fortran ? BY_REFERENCE : BY_VALUE},
                entry);
    } else if (is_address(&type)) {
        size_t place = take_word(places);
        if (is_integer(entry_type(&type, &target)) && size_of(&target) >= sizeof(int))
            add(signature,
                (struct parameter){NULL, place, size_of(&target),
                                   is_reference(&type) ? BY_REFERENCE : BY_POINTER},
                entry);
    } else if (is_scalar(&type) && size_of(&type) <= WORD) {
        places->stack_words += places->floats++ >= FLOAT_REGISTERS;
    } else {
        return false;
    }
    return true;
}

static bool add_parameters(struct signature *signature, Dwarf_Die *function, bool is_fortran)
{
    struct places places = {.integers = signature->result == RESULT_IN_MEMORY};
    Dwarf_Die child;

    FOR_EACH_CHILD (child, function) {
        int tag = elfutils.dwarf_tag(&child);

        if (tag == DW_TAG_GNU_formal_parameter_pack)
            return false;
        if (tag == DW_TAG_formal_parameter &&
            !add_parameter(signature, &places, &child, is_fortran))
            return false;
    }
    return true;
}

/* The stack may hold arguments only if the last register does. */
static void guess_parameters(struct signature *signature, const struct function_symbol *symbol,
                             bool is_fortran)
{
    unsigned live = live_arguments(symbol->code);
    bool uses_stack = live >> (ARGUMENT_REGISTERS - 1);

    while (signature->count > 0)
        free(signature->parameters[--signature->count].name);
    for (size_t place = 0; place < MOST_ARGUMENTS; place++)
        if (place < ARGUMENT_REGISTERS ? live >> place & 1 : uses_stack)
            add(signature,
                (struct parameter){NULL, place, sizeof(int32_t),
                                   is_fortran ? AS_GUESSED_FORTRAN : AS_GUESSED},
                NULL);
}

struct signature prototype_of(const struct function_symbol *symbol)
{
    struct signature signature = {0};
    Dwarf_Die function;
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = module_unit_at(symbol->file, symbol->code.start, &bias);
    bool is_fortran = unit ? unit_is_fortran(unit) : symbol_is_fortran(symbol->name);
    bool is_described =
        unit && has_types(unit) && find_function(unit, symbol->code.start - bias, &function);
    if (is_described)
        describe_result(&signature, &function);
    else if (is_fortran)
        signature.result = RESULT_IN_REGISTERS;
    if (!is_described || symbol_is_clone(symbol->name) ||
        !add_parameters(&signature, &function, is_fortran))
        guess_parameters(&signature, symbol, is_fortran);
    return signature;
}
