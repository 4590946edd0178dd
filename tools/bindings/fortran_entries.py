"""Emits the C functions that Fortran programs call. Each converts, then calls the C binding."""
from c_headers import BANNER
from fortran_forms import TYPES
from fortran_procedures import Procedure


def parameters(procedure: Procedure) -> list[str]:
    declared = [f"{TYPES[dummy.type].c} *{name}" for name, dummy in procedure.arguments]
    if procedure.has_ierror:
        declared.append("MPI_Fint *ierror")
    return declared + [f"size_t {name}_length" for name, dummy in procedure.arguments
                       if dummy.type == "string"]


def body(procedure: Procedure) -> list[str]:
    function = procedure.function
    is_adapted = "adapted" in function.flags
    callee = f"fortran_{function.name.lower()}" if is_adapted else f"MPI_{function.name}"
    call = f"{callee}({', '.join(form.passed for form in procedure.forms if form.passed)});"
    if not procedure.has_ierror:
        return [call if function.returns == "int" else f"return {call}"]

    calling = "\n".join(["orrery_fortran_caller = __builtin_return_address(0);",
                         f"int error = {call}", "orrery_fortran_caller = NULL;"])
    steps = [*(form.before for form in procedure.forms), calling,
             *(form.after for form in procedure.forms), "set_ierror(ierror, error);"]
    return [line for step in steps for line in step.splitlines() if line]


def entry(procedure: Procedure) -> str:
    names = [name.lower() for name in (*procedure.legacy_names, procedure.modern_name) if name]
    returns = "void" if procedure.function.returns == "int" else procedure.function.returns
    own_name = f"from_fortran_{names[0]}"
    return "\n".join([
        f"static {returns} {own_name}({', '.join(parameters(procedure)) or 'void'})", "{",
        *(f"    {line}" for line in body(procedure)), "}",
        *(f"FORTRAN_ENTRY({own_name}, {name});" for name in names), ""])


def entry_file(procedures: list[Procedure]) -> str:
    return "\n".join([BANNER + '#include "binding/fortran/entry.h"\n', *map(entry, procedures)])
