"""Emits mpi.h, and the headers of the functions that the core must define."""
from description import Chapter, Constant, DescriptionError, Function

BANNER = "/* Made by tools/bindings from src/binding/api: edit those, not this. */\n"


def definition(constant: Constant) -> str:
    value = f"({constant.value})" if constant.value < 0 else str(constant.value)
    if constant.c_type != "int":
        value = f"(({constant.c_type}){value})"
    return f"#define {constant.name} {value}"


def public_header(template: str, constants: list[Constant], chapters: list[Chapter]) -> str:
    prototypes = [f"{function.prototype(prefix)};" for prefix in ("MPI_", "PMPI_")
                  for chapter in chapters for function in chapter.functions]
    text = template.replace("@CONSTANTS@", "\n".join(map(definition, constants)))
    return BANNER + text.replace("@PROTOTYPES@", "\n".join(prototypes))


def core_declaration(function: Function) -> str:
    if function.mode:
        return f"extern const struct collective {function.core};"
    declared = ["struct rank *self"]
    declared += [parameter.fill(parameter.kind.core)
                 for parameter in function.parameters if parameter.kind.core]
    declared += [f"int {constant.partition('=')[0]}" for constant in function.constants]
    return f"int {function.core}({', '.join(declared)});"


def home_chapters(chapters: list[Chapter]) -> dict[str, str]:
    """The chapter that declares each core function: the first to call it."""
    homes: dict[str, str] = {}
    for chapter in chapters:
        for function in chapter.functions:
            if "by_hand" not in function.flags:
                homes.setdefault(function.core, chapter.name)
    return homes


def core_header(chapter: Chapter, homes: dict[str, str]) -> str:
    """Where functions share a core, the first names its parameters; C checks the others."""
    declarations: dict[str, str] = {}
    for function in chapter.functions:
        if any("=" not in constant for constant in function.constants):
            raise DescriptionError(f"{function.name}: write constants as name=VALUE")
        if "by_hand" not in function.flags and homes[function.core] == chapter.name:
            declarations.setdefault(function.core, core_declaration(function))
    guard = f"ORRERY_MPI_CALLS_{chapter.name.upper()}_H"
    lines = [f"#ifndef {guard}", f"#define {guard}", "", '#include "mpi/core/types.h"', "",
             *declarations.values(), "", "#endif", ""]
    return BANNER + "\n".join(lines)
