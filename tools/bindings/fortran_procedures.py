"""Says which Fortran procedures each function has, and under which names (MPI 5.0, 19.1.5)."""
from dataclasses import dataclass, replace

from description import Chapter, DescriptionError, Function, Parameter
from fortran_forms import FORMS, Dummy, Form
from kinds import WIDTHS

# The standard's names for the parameters whose C names would clash with the C library's.
KEYWORDS = {"indx": "index", "assertion": "assert"}


@dataclass(frozen=True)
class Procedure:
    """One entry point. A name is empty where that binding does not use it."""
    function: Function
    forms: tuple[Form, ...]  # with their templates filled
    arguments: tuple[tuple[str, Dummy], ...]
    legacy_name: str = ""
    modern_name: str = ""
    generic_name: str = ""

    @property
    def has_ierror(self) -> bool:
        return self.function.returns == "int" and "no_ierror" not in self.function.flags

    def has(self, type_name: str) -> bool:
        return any(dummy.type == type_name for _, dummy in self.arguments)

    @property
    def legacy_names(self) -> list[str]:
        if not self.legacy_name:
            return []
        return [self.legacy_name] + [f"{self.legacy_name}_cptr"] * self.has("baseptr")


def timing_of(function: Function) -> str:
    if "deferred" in function.flags:
        return "UNTIL_UNKNOWN"
    makes_request = any(parameter.form == "request_out" for parameter in function.parameters)
    return "UNTIL_COMPLETION" if makes_request else "UNTIL_RETURN"


def form_of(function: Function, parameter: Parameter) -> Form:
    form = FORMS.get(f"{parameter.form}({parameter.form_detail})") or FORMS.get(parameter.form)
    if not form:
        raise DescriptionError(f"{function.name}: '{parameter.form}' is no form in Fortran: "
                               f"name one after a slash in '{parameter.names[0]}'")
    return form


def filled(function: Function, parameter: Parameter, form: Form) -> Form:
    timing = timing_of(function)
    keeper = "error ? MPI_REQUEST_NULL : request_c"
    values = {
        **{name: types[function.large] for name, types in WIDTHS.items()},
        "detail": parameter.form_detail,
        "call": f'"MPI_{function.name}"',
        "timing": timing,
        "keeper": keeper if timing == "UNTIL_COMPLETION" else "MPI_REQUEST_NULL",
    }

    def fill(template: str) -> str:
        return template.format(*parameter.names, **values)

    dummies = tuple(Dummy(fill(dummy.type), dummy.intent, fill(dummy.shape), fill(dummy.interface))
                    for dummy in form.dummies)
    return Form(dummies, fill(form.passed), fill(form.before), fill(form.after))


def converted(function: Function, is_modern: bool) -> Procedure:
    forms = []
    arguments: list[tuple[str, Dummy]] = []
    for parameter in function.parameters:
        form = form_of(function, parameter)
        forms.append(filled(function, parameter, (is_modern and form.modern) or form))
        arguments += zip(parameter.names, forms[-1].dummies)
    return Procedure(function, tuple(forms), tuple(arguments))


def generic_name(procedure: Procedure) -> str:
    """Empty for a large-count function that Fortran cannot tell from the usual one."""
    function = procedure.function
    if not function.name.endswith("_c") or procedure.has("callback"):
        return function.name
    usual = converted(replace(function, large=False), is_modern=True)
    widens_an_integer = any(narrow.type == "int" != wide.type for (_, narrow), (_, wide)
                            in zip(usual.arguments, procedure.arguments))
    return function.name.removesuffix("_c") if widens_an_integer else ""


def procedures_for(function: Function) -> list[Procedure]:
    legacy = replace(converted(function, is_modern=False), legacy_name=function.name)
    if "no_f08" in function.flags:
        return [legacy]

    modern = converted(function, is_modern=True)
    suffix = "_f08ts" if modern.has("section") else "_f08"
    modern = replace(modern, modern_name=function.name + suffix, generic_name=generic_name(modern))
    if function.name.endswith("_c"):
        return [modern] if modern.generic_name else []
    if modern.forms == legacy.forms:
        return [replace(modern, legacy_name=function.name)]
    return [legacy, modern]


def procedures_of(chapters: list[Chapter]) -> list[Procedure]:
    return [procedure for chapter in chapters for function in chapter.functions
            if not function.flags & {"c_only", "tool"} for procedure in procedures_for(function)]
