"""The kinds of parameter: how each is declared, checked, and handed to the core.

In a template, {0}, {1}... are the parameter's names, {detail} is what the description gives in
parentheses, and the keys of WIDTHS are the types that differ in a large-count function.
"""
from dataclasses import dataclass, replace

WIDTHS = {
    "Count": ("int", "MPI_Count"),
    "Displacement": ("int", "MPI_Aint"),
    "Bytes": ("MPI_Aint", "MPI_Count"),
    "suffix": ("", "_c"),
    "is_large": ("false", "true"),
}


@dataclass(frozen=True)
class Kind:
    public: tuple[str, ...]  # declarations in mpi.h
    core: str = ""  # declaration in the core's function, if it gets anything
    argument: str = "{0}"
    local: str = ""
    checks: tuple[str, ...] = ()  # expressions that give an error code
    on_success: str = ""
    is_scope: bool = False  # checked first, as it chooses the error handler
    field: str = ""  # its place in struct coll_arguments


NOT_NULL = 'check_pointer(self, "{0}", {0})'
NOT_NULL_IF_USED = 'check_array(self, "{0}", {0}, {detail})'


def plain(declaration: str, *checks: str) -> Kind:
    return Kind((declaration,), declaration, checks=checks)


def widened(width: str, *checks: str) -> Kind:
    return Kind((f"{{{width}}} {{0}}",), "MPI_Count {0}", checks=checks)


def narrowed(width: str, start: str = "") -> Kind:
    """A result that the core gives as an MPI_Count; MPI_UNDEFINED if it does not fit."""
    return Kind((f"{{{width}}} *{{0}}",), "MPI_Count *{0}", "&{0}_wide",
                local=f"MPI_Count {{0}}_wide = {start or 0};", checks=(NOT_NULL,),
                on_success=f"*{{0}} = ({{{width}}})narrow_count({{0}}_wide, sizeof *{{0}});")


def integer_array(width: str) -> Kind:
    return Kind((f"const {{{width}}} {{0}}[]",), "struct counts {0}", "COUNTS_OF({0})",
                checks=(NOT_NULL_IF_USED,))


def checked_object(c_type: str, struct: str, check: str, is_scope: bool = False) -> Kind:
    return Kind((f"{c_type} {{0}}",), f"struct {struct} *{{0}}", "{0}_object",
                local=f"struct {struct} *{{0}}_object = NULL;", is_scope=is_scope,
                checks=(f'check_{check}(self, "{{0}}", {{0}}, &{{0}}_object)',))


def handle_kinds(name: str, is_scope: bool = False) -> dict[str, Kind]:
    """X is checked; X_handle is not; X_out is a result; X_ref and X_freed come by pointer."""
    c_type = f"MPI_{name.capitalize()}"
    by_value = checked_object(c_type, name, name, is_scope)

    def by_pointer(on_success: str) -> Kind:
        return Kind((f"{c_type} *{{0}}",), by_value.core, by_value.argument, by_value.local,
                    (NOT_NULL, f'check_{name}(self, "{{0}}", *{{0}}, &{{0}}_object)'),
                    on_success, is_scope)

    return {
        name: by_value,
        f"{name}_handle": plain(f"{c_type} {{0}}"),
        f"{name}_out": plain(f"{c_type} *{{0}}", NOT_NULL),
        f"{name}_ref": by_pointer(""),
        f"{name}_freed": by_pointer(f"*{{0}} = MPI_{name.upper()}_NULL;"),
        f"{name}_array": plain(f"{c_type} {{0}}[]", NOT_NULL_IF_USED),
        f"{name}_array_in": plain(f"const {c_type} {{0}}[]", NOT_NULL_IF_USED),
    }


def data(qualifier: str) -> Kind:
    return Kind((qualifier + "void *{0}", "{Count} {1}", "MPI_Datatype {2}"),
                "const struct buffer *{0}", "&{0}_data", local="struct buffer {0}_data;",
                checks=('check_buffer(self, "{0}\\0{1}\\0{2}", {0}, {1}, {2}, &{0}_data)',))


def collective_side(side: str, qualifier: str) -> dict[str, Kind]:
    def part(declaration: str, member: str, argument: str = "{0}") -> Kind:
        return Kind((declaration,), argument=argument, field=f"{side}.{member}")

    return {
        f"{side}buf": part(qualifier + "void *{0}", "address"),
        f"{side}count": part("{Count} {0}", "count"),
        f"{side}type": part("MPI_Datatype {0}", "type"),
        f"{side}counts": part("const {Count} {0}[]", "counts", "COUNTS_OF({0})"),
        f"{side[0]}displs": part("const {Displacement} {0}[]", "displacements", "COUNTS_OF({0})"),
        f"{side}_offsets": part("const MPI_Aint {0}[]", "displacements", "COUNTS_OF({0})"),
        f"{side}types": part("const MPI_Datatype {0}[]", "types"),
    }


def peer(check: str) -> Kind:
    return plain("int {0}", f'check_{check}(self, "{{0}}", comm_object, {{0}})')


KINDS: dict[str, Kind] = {
    **handle_kinds("comm", is_scope=True),
    **handle_kinds("file", is_scope=True),
    **handle_kinds("session", is_scope=True),
    **handle_kinds("win", is_scope=True),
    **handle_kinds("datatype"),
    **handle_kinds("errhandler"),
    **handle_kinds("group"),
    **handle_kinds("info"),
    **handle_kinds("message"),
    **handle_kinds("op"),
    **handle_kinds("request"),
    "intracomm": checked_object("MPI_Comm", "comm", "intracomm", is_scope=True),
    "intercomm": checked_object("MPI_Comm", "comm", "intercomm", is_scope=True),
    **{topology: checked_object("MPI_Comm", "comm", topology, is_scope=True)
       for topology in ("cartesian", "graph", "dist_graph")},
    "group_view": checked_object("MPI_Group", "group_view", "group_view"),
    **{f"{name}_scope": checked_object(f"MPI_{name.capitalize()}", "error_scope", f"{name}_scope",
                                       is_scope=True)
       for name in ("comm", "file", "session", "win")},
    "no_file_yet": Kind((), checks=("offer_scope_of_files(self)",), is_scope=True),
    "committed": checked_object("MPI_Datatype", "datatype", "committed"),
    "hints": checked_object("MPI_Info", "info", "hints"),  # MPI_INFO_NULL gives NULL
    "unused_hints": Kind(("MPI_Info {0}",), local="struct info *{0}_object = NULL;",
                         checks=('check_hints(self, "{0}", {0}, &{0}_object)',)),

    "int": plain("int {0}"),
    "natural": plain("int {0}", 'check_natural(self, "{0}", {0})'),
    "thread_level": plain("int {0}", 'check_thread_level(self, "{0}", {0})'),
    "int_out": plain("int *{0}", NOT_NULL),
    "flag": plain("int *{0}", NOT_NULL),
    "int_optional": plain("int *{0}"),
    "ints_in": plain("const int {0}[]", NOT_NULL_IF_USED),
    "ints_out": plain("int {0}[]", NOT_NULL_IF_USED),
    "aints_out": plain("MPI_Aint {0}[]", NOT_NULL_IF_USED),
    "large_counts_out": plain("MPI_Count {0}[]", NOT_NULL_IF_USED),
    "ranges": plain("int {0}[][3]", NOT_NULL_IF_USED),
    "count": widened("Count", 'check_count(self, "{0}", {0})'),
    "signed_count": widened("Count"),
    "displacement": widened("Displacement"),
    "bytes": widened("Bytes"),
    "count_out": narrowed("Count"),
    "displacement_out": narrowed("Displacement"),
    "bytes_out": narrowed("Bytes"),
    "count_inout": narrowed("Count", "{0} ? *{0} : 0"),
    "bytes_inout": narrowed("Bytes", "{0} ? *{0} : 0"),
    "counts_in": integer_array("Count"),
    "bytes_in": integer_array("Bytes"),
    "is_large": Kind((), "bool {0}", "{is_large}"),
    "string": plain("const char *{0}", NOT_NULL),
    "info_key": plain("const char *{0}", 'check_info_key(self, "{0}", {0})'),
    "string_out": plain("char *{0}", NOT_NULL),
    "address": plain("void *{0}"),
    "address_in": plain("const void *{0}"),
    "ignored_address": Kind(("void *{0}",), local="(void){0};"),
    "ignored_address_in": Kind(("const void *{0}",), local="(void){0};"),
    "address_out": plain("void *{0}", NOT_NULL),

    # For the C type that the detail names.
    "value": plain("{detail} {0}"),
    "out": plain("{detail} *{0}", NOT_NULL),
    "in": plain("const {detail} *{0}", NOT_NULL),
    "ignored_in": Kind(("const {detail} *{0}",), local="(void){0};"),
    "ignored": Kind(("{detail} {0}",), local="(void){0};"),
    "pointer": plain("{detail} *{0}"),
    "pointer_in": plain("const {detail} *{0}"),
    "large_callback": Kind(("{detail}{suffix} *{0}",), "void (*{0})(void)", "(void (*)(void)){0}"),
    "callback": Kind(("{detail} *{0}",), "void (*{0})(void)", "(void (*)(void)){0}"),
    "ellipsis": Kind(("...",)),

    "data_in": data("const "),
    "data_out": data(""),
    "operand": replace(data("const "), local="struct buffer {0}_data = {{0}};",
                       checks=("op == MPI_NO_OP ? MPI_SUCCESS : " + data("").checks[0],)),
    "target": plain("int {0}", 'check_target(self, "{0}", win_object, {0})'),
    "no_request": Kind((), "MPI_Request *{0}", "NULL"),
    "dest": peer("destination"),
    "source": peer("source"),
    "tag": plain("int {0}", 'check_tag(self, "{0}", {0})'),
    "any_tag": plain("int {0}", 'check_tag_or_any(self, "{0}", {0})'),
    "status": plain("MPI_Status *{0}"),
    "status_in": plain("const MPI_Status *{0}", NOT_NULL),

    **collective_side("send", "const "),
    **collective_side("recv", ""),
    "root": Kind(("int {0}",), "int {0}", field="root"),
    "reduction": Kind(("MPI_Op {0}",), field="op"),
}
