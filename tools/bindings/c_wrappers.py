"""Emits the C entry points of one chapter."""
from c_headers import BANNER
from description import Chapter, Function


def checks(function: Function) -> list[str]:
    scope_first = sorted(function.parameters, key=lambda parameter: not parameter.kind.is_scope)
    found = [parameter.fill(check, function.large)
             for parameter in scope_first for check in parameter.kind.checks]
    opening = "check_tool_initialized" if "tool" in function.flags else "check_initialized"
    return found if "anytime" in function.flags else [f"{opening}(self)", *found]


def collective_arguments(function: Function) -> str:
    fields = [f"        .{parameter.kind.field} = {parameter.fill(parameter.kind.argument)},\n"
              for parameter in function.parameters if parameter.kind.field]
    value = "{\n" + "".join(fields) + "    }" if fields else "{0}"
    return f"const struct coll_arguments arguments = {value};"


def core_call(function: Function) -> str:
    if function.mode:
        request = "NULL" if function.mode == "COLL_BLOCKING" else "request"
        return (f"coll_call(self, comm_object, &{function.core}, &arguments, "
                f"{function.mode}, {request})")
    arguments = [parameter.fill(parameter.kind.argument, function.large)
                 for parameter in function.parameters if parameter.kind.core]
    arguments += [constant.partition("=")[2] for constant in function.constants]
    return f"{function.core}({', '.join(['self', *arguments])})"


def body(function: Function) -> list[str]:
    begin = "call_begin_local" if function.flags & {"local", "tool"} else "call_begin"
    end = "call_end_tool" if "tool" in function.flags else "call_end"
    first, *rest = [*checks(function), core_call(function)]

    lines = ["struct call call;", f'struct rank *self = {begin}(&call, "MPI_{function.name}");']
    lines += [parameter.fill(parameter.kind.local, function.large)
              for parameter in function.parameters if parameter.kind.local]
    if function.mode:
        lines.append(collective_arguments(function))
    lines += [f"int error = {first};", ""]
    for step in rest:
        lines += ["if (!error)", f"    error = {step};"]
    for parameter in function.parameters:
        if parameter.kind.on_success:
            lines += ["if (!error)",
                      f"    {parameter.fill(parameter.kind.on_success, function.large)}"]
    return [*lines, f"return {end}(self, &call, error);"]


def wrapper(function: Function) -> str:
    lines = [f"    {line}".rstrip() for line in body(function)]
    return "\n".join([function.prototype("PMPI_"), "{", *lines, "}",
                      f"PROFILED({function.name});", ""])


def wrapper_file(chapter: Chapter, homes: dict[str, str]) -> str:
    functions = [function for function in chapter.functions if "by_hand" not in function.flags]
    cores = sorted({f"mpi/calls/{homes[function.core]}.h" for function in functions})
    includes = "".join(f'#include "{name}"\n'
                       for name in ["binding/entry.h", *cores, *chapter.includes])
    return "\n".join([BANNER + includes, *map(wrapper, functions)])
