"""Emits mpif.h, and the source of the modules mpi and mpi_f08."""
import textwrap
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from description import Constant
from fortran_forms import HANDLES, TYPES, Dummy
from fortran_procedures import KEYWORDS, Procedure, timing_of

BANNER = "! Made by tools/bindings from src/binding/api: edit those, not this.\n"
RESULTS = {"double": "real(8)", "MPI_Aint": TYPES["MPI_Aint"].legacy}
HANDLE_TYPES = [f"MPI_{name}" for name in HANDLES]
LINE_WIDTH = 96


def integer_constants(constants: list[Constant], c_types: list[str]) -> str:
    """In a form that is both fixed and free. A string's length counts no terminator here."""
    lines = []
    for constant in constants:
        if constant.c_type in c_types and not constant.name.startswith(("MPI_T_", "MPI_F_")):
            kind = 8 if constant.c_type == "MPI_Offset" else 4
            value = constant.value - constant.name.startswith("MPI_MAX_")
            lines.append(f"      integer({kind}), parameter :: {constant.name} = {value}")
    return "\n".join(lines)


def typed_handles(constants: list[Constant]) -> str:
    return "\n".join(f"  type({handle.c_type}), parameter :: {handle.name} = "
                     f"{handle.c_type}({handle.value})"
                     for handle in constants if handle.c_type in HANDLE_TYPES)


def legacy_declaration(name: str, dummy: Dummy) -> list[str]:
    """With no intent, as programs that were written for mpif.h would not all compile."""
    shape = ", ".join(filter(None, (TYPES[dummy.type].legacy_rows, dummy.shape)))
    lines = [f"{TYPES[dummy.type].legacy} :: {name}" + (f"({shape})" if shape else "")]
    if dummy.type == "choice":
        lines.append(f"!GCC$ ATTRIBUTES NO_ARG_CHECK :: {name}")
    return lines


def modern_declaration(name: str, dummy: Dummy, outlives_call: bool) -> list[str]:
    attributes = [TYPES[dummy.type].modern.format(interface=dummy.interface)]
    if dummy.intent:
        attributes.append(f"intent({dummy.intent})")
    if dummy.type == "section" and outlives_call:
        attributes.append("asynchronous")
    return [f"{', '.join(attributes)} :: {name}" + (f"({dummy.shape})" if dummy.shape else "")]


def interface(procedure: Procedure, name: str, is_modern: bool) -> list[str]:
    """That of MPI_name, which PMPI_name then borrows."""
    arguments = [(KEYWORDS.get(keyword, keyword), dummy) for keyword, dummy in procedure.arguments]
    keywords = [keyword for keyword, _ in arguments]
    outlives_call = timing_of(procedure.function) != "UNTIL_RETURN"
    declarations = ["import"]
    for keyword, dummy in sorted(arguments, key=lambda argument: bool(argument[1].shape)):
        declarations += (modern_declaration(keyword, dummy, outlives_call) if is_modern
                         else legacy_declaration(keyword, dummy))
    if procedure.has_ierror:
        keywords.append("ierror")
        attributes = ", optional, intent(out)" if is_modern else ""
        declarations.append(f"integer(4){attributes} :: ierror")

    result = RESULTS.get(procedure.function.returns)
    sort = "function" if result else "subroutine"
    if result:
        declarations.append(f"{result} :: MPI_{name}")
    heading = textwrap.wrap(f"{sort} MPI_{name}({', '.join(keywords)})", LINE_WIDTH)
    return ["interface", "  " + " &\n        ".join(heading),
            *(f"    {line}" for line in declarations), f"  end {sort}", "end interface",
            f"procedure(MPI_{name}) :: PMPI_{name}"]


def generic(name: str, specifics: list[str]) -> list[str]:
    return [line for prefix in ("MPI_", "PMPI_") for line in (
        f"interface {prefix}{name}",
        *(f"  procedure {prefix}{specific}" for specific in specifics), "end interface")]


def with_c_pointer(procedure: Procedure) -> Procedure:
    return replace(procedure, arguments=tuple(
        (name, replace(dummy, type="c_ptr") if dummy.type == "baseptr" else dummy)
        for name, dummy in procedure.arguments))


def legacy_interfaces(procedures: list[Procedure]) -> list[str]:
    lines = []
    for procedure in procedures:
        names = procedure.legacy_names
        for name, variant in zip(names, (procedure, with_c_pointer(procedure))):
            lines += interface(variant, name, is_modern=False)
        if len(names) > 1:
            lines += generic(names[0], names)
    return lines


def modern_interfaces(procedures: list[Procedure]) -> list[str]:
    lines = []
    specifics: dict[str, list[str]] = defaultdict(list)
    for procedure in procedures:
        if procedure.modern_name:
            lines += interface(procedure, procedure.modern_name, is_modern=True)
            specifics[procedure.generic_name].append(procedure.modern_name)
    for name, names in specifics.items():
        lines += generic(name, names)
    return lines


def handle_types() -> list[str]:
    lines = []
    for handle in HANDLE_TYPES:
        lines += [f"type, bind(C) :: {handle}", "  integer(c_int) :: MPI_VAL", "end type"]
        for symbol, word in (("==", "same"), ("/=", "other")):
            lines += [f"interface operator({symbol})", f"  module procedure {word}_{handle}",
                      "end interface", f"private :: {word}_{handle}"]
    return lines


def handle_comparisons() -> list[str]:
    return [line for handle in HANDLE_TYPES for symbol, word in (("==", "same"), ("/=", "other"))
            for line in (f"elemental logical function {word}_{handle}(left, right)",
                         f"  type({handle}), intent(in) :: left, right",
                         f"  {word}_{handle} = left%MPI_VAL {symbol} right%MPI_VAL",
                         "end function")]


def indented(lines: list[str]) -> str:
    return "\n".join(f"  {line}" for line in lines)


def expand(template: Path, parts: dict[str, str]) -> str:
    text = template.read_text()
    for name, part in parts.items():
        text = text.replace(f"@{name}@", part.rstrip("\n"))
    return text


def fortran_sources(api: Path, constants: list[Constant],
                    procedures: list[Procedure]) -> dict[str, str]:
    """The text of each file, by its name."""
    integers = {"INTEGERS": integer_constants(constants, ["int", "MPI_Offset"])}
    parts = {
        "COMMON": expand(api / "fortran_common.in", integers),
        "INTEGER_HANDLES": integer_constants(constants, HANDLE_TYPES),
    }
    legacy = expand(api / "mpif.h.in", parts)
    # Only mpif.h declares the functions without their arguments.
    functions = "".join(
        f"      {RESULTS[function.returns]}, external :: {prefix}{function.name}\n"
        for function in (procedure.function for procedure in procedures)
        if function.returns in RESULTS for prefix in ("MPI_", "PMPI_"))
    modules = expand(api / "modules.f90.in", {
        **parts,
        "MPIF_H": legacy,
        "TYPED_HANDLES": typed_handles(constants),
        "HANDLE_TYPES": indented(handle_types()),
        "HANDLE_COMPARISONS": indented(handle_comparisons()),
        "LEGACY_INTERFACES": indented(legacy_interfaces(procedures)),
        "MODERN_INTERFACES": indented(modern_interfaces(procedures)),
    })
    return {"mpif.h": BANNER + legacy + functions, "modules.f90": BANNER + modules}
