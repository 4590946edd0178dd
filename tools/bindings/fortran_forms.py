"""The forms of parameter: how each is declared in Fortran, and converted for the C function.

In a template, {0}, {1}... are the parameter's names, {detail} is what the description gives in
parentheses, {timing} says how long the call uses its buffers, and {keeper} is the request that it
made, or MPI_REQUEST_NULL. The keys of kinds.WIDTHS serve too.
"""
from dataclasses import dataclass, replace

HANDLES = ("Comm", "Datatype", "Errhandler", "File", "Group", "Info", "Message", "Op", "Request",
           "Session", "Win")


@dataclass(frozen=True)
class Type:
    c: str  # what the entry point gets a pointer to
    legacy: str  # in the mpi module
    modern: str  # in mpi_f08
    legacy_rows: str = ""  # the first dimension, where the mpi module has an array in its place


def alike(c_type: str, fortran: str) -> Type:
    return Type(c_type, fortran, fortran)


# TARGET tells gfortran that a buffer's address escapes, so that later calls may change its data.
TYPES: dict[str, Type] = {
    **{f"MPI_{name}": Type("MPI_Fint", "integer(4)", f"type(MPI_{name})") for name in HANDLES},
    "int": alike("MPI_Fint", "integer(4)"),
    "MPI_Aint": alike("MPI_Aint", "integer(MPI_ADDRESS_KIND)"),
    "MPI_Count": alike("MPI_Count", "integer(MPI_COUNT_KIND)"),
    "MPI_Offset": alike("MPI_Offset", "integer(MPI_OFFSET_KIND)"),
    "MPI_Status": Type("MPI_Status", "integer(4)", "type(MPI_Status)", "MPI_STATUS_SIZE"),
    "MPI_F08_status": alike("MPI_Status", "type(MPI_Status)"),
    "logical": alike("MPI_Fint", "logical(4)"),
    "string": alike("char", "character(len=*)"),
    "choice": alike("void", "type(*), target"),
    "section": alike("const struct descriptor", "type(*), target"),
    "baseptr": Type("void", "integer(MPI_ADDRESS_KIND)", "type(c_ptr)"),
    "c_ptr": alike("void", "type(c_ptr)"),
    "callback": Type("fortran_procedure", "external", "procedure({interface})"),
}


@dataclass(frozen=True)
class Dummy:
    type: str  # a key of TYPES, once the template is filled
    intent: str = "in"  # which only mpi_f08 states
    shape: str = ""
    interface: str = ""  # of a callback


@dataclass(frozen=True)
class Form:
    dummies: tuple[Dummy, ...]
    passed: str = "{0}"
    before: str = ""
    after: str = ""  # sees `error`
    modern: "Form | None" = None  # where mpi_f08 needs an entry point of its own


def by_value(type_name: str) -> Form:
    return Form((Dummy(type_name),), "*{0}")


def by_address(type_name: str, intent: str, shape: str = "") -> Form:
    return Form((Dummy(type_name, intent, shape),))


def widened(type_name: str, length: str, intent: str = "in", after: str = "") -> Form:
    """An array whose items are as large as a pointer in C."""
    return Form((Dummy(type_name, intent, "*"),), "(void *){0}_c.items",
                f"struct wide_array {{0}}_c;\nwide_array_fill(&{{0}}_c, {{0}}, {length});",
                f"{after}\nwide_array_free(&{{0}}_c);")


def handle_by_address(c_type: str, intent: str) -> Form:
    return Form((Dummy(c_type, intent),), "&{0}_c", f"{c_type} {{0}}_c = handle_of(*{{0}});",
                "" if intent == "in" else "*{0} = integer_of({0}_c);")


def handle_forms(name: str, *synonyms: str) -> dict[str, Form]:
    c_type = f"MPI_{name.capitalize()}"
    value = Form((Dummy(c_type),), "handle_of(*{0})")
    return {
        **dict.fromkeys((name, f"{name}_handle", f"{name}_scope", *synonyms), value),
        f"{name}_out": handle_by_address(c_type, "out"),
        f"{name}_ref": handle_by_address(c_type, "inout"),
        f"{name}_freed": handle_by_address(c_type, "inout"),
    }


STORE_ARRAY = "wide_array_store(&{0}_c, {0});"
SETTLE = "loans_settle(1, {0}, &{0}_c);"
SETTLE_ARRAY = "loans_settle(*{detail}, {0}, (void *){0}_c.items);"
REQUEST = handle_by_address("MPI_Request", "inout")

HANDLE_FORMS: dict[str, Form] = {
    **handle_forms("comm", "intracomm", "intercomm", "cartesian", "graph", "dist_graph"),
    **handle_forms("datatype", "committed", "sendtype", "recvtype"),
    **handle_forms("errhandler"),
    **handle_forms("file"),
    **handle_forms("group", "group_view"),
    **handle_forms("info", "hints", "unused_hints"),
    **handle_forms("message"),
    **handle_forms("op", "reduction"),
    **handle_forms("request"),
    **handle_forms("session"),
    **handle_forms("win"),
    "datatype_array_in": widened("MPI_Datatype", "*{detail}"),
    "datatype_array": widened("MPI_Datatype", "*{detail}", "out", STORE_ARRAY),
    "unconverted_infos": by_address("MPI_Info", "in", "*"),

    "request_by_address": handle_by_address("MPI_Request", "in"),
    "request_completed": replace(REQUEST, after=f"{SETTLE}\n{REQUEST.after}"),
    "request_examined": Form((Dummy("MPI_Request"),), "{0}_c", REQUEST.before, SETTLE),
    "request_started": replace(REQUEST, before=REQUEST.before + "\nloans_renew(1, {0});"),
    "request_dropped": replace(REQUEST, before=REQUEST.before + "\nloans_recall(*{0});"),
    "request_array": widened("MPI_Request", "*{detail}", "inout", f"{SETTLE_ARRAY}\n{STORE_ARRAY}"),
    "request_array_in": widened("MPI_Request", "*{detail}", "in", SETTLE_ARRAY),
    "requests_started": replace(
        started := widened("MPI_Request", "*{detail}", "inout"),
        before=started.before + "\nloans_renew(*{detail}, {0});"),
}


def buffer(intent: str, in_section: str = "", after: str = "") -> Form:
    """`in_section` are the statements that find {0}_c, the address, from a descriptor."""
    modern = Form((Dummy("section", intent, ".."),), "{0}_c", in_section, after)
    return Form((Dummy("choice", intent, "*"),), "{0}_c", "void *{0}_c = address_of({0});",
                modern=modern)


def open_section(is_written: bool, count_and_type: str) -> str:
    return (f"struct section {{0}}_section = section_open({{0}}, {count_and_type}, "
            f"{str(is_written).lower()}, {{timing}}, {{call}});")


CLOSE_SECTION = "section_close(&{0}_section, {keeper});"


def choice(is_written: bool) -> Form:
    """A buffer whose datatype serves others too, so that a section of it can only be copied."""
    opening = open_section(is_written, "0, MPI_DATATYPE_NULL")
    return buffer("" if is_written else "in", opening + "\nvoid *{0}_c = {0}_section.address;",
                  CLOSE_SECTION)


def with_count_and_type(form: Form) -> Form:
    return replace(form, dummies=(*form.dummies, Dummy("{Count}"), Dummy("MPI_Datatype")),
                   passed=form.passed + ", *{1}, handle_of(*{2})",
                   modern=form.modern and with_count_and_type(form.modern))


def data(is_written: bool) -> Form:
    form = with_count_and_type(choice(is_written))
    assert form.modern
    return replace(form, modern=replace(
        form.modern, before=open_section(is_written, "*{1}, handle_of(*{2})"),
        passed="{0}_section.address, ({Count}){0}_section.count, {0}_section.type"))


def types_of(peers: str) -> Form:
    return Form((Dummy("MPI_Datatype", "in", "*"),), "{0}_c->types",
                f"struct lent_types *{{0}}_c = types_convert({{0}}, {peers});",
                "loan_grant(&{0}_c->loan, {keeper});")


BUFFER_FORMS: dict[str, Form] = {
    **dict.fromkeys(("choice_in", "sendbuf"), choice(is_written=False)),
    **dict.fromkeys(("choice_out", "recvbuf"), choice(is_written=True)),
    **dict.fromkeys(("data_in", "operand"), data(is_written=False)),
    "data_out": data(is_written=True),
    "data_with_shared_type": with_count_and_type(choice(is_written=True)),
    "location": buffer("", "void *{0}_c = address_of({0}->first);"),
    "region": buffer("", "void *{0}_c = section_whole({0}, {call});"),
    "baseptr": by_address("baseptr", "out"),
    # The standard leaves the buffer alone, but in mpi_f08.
    "detached": Form((Dummy("choice", "", "*"),), "&{0}_c", "void *{0}_c = {0};",
                     modern=by_address("c_ptr", "out")),
    "sendtypes": types_of("sendbuf_c == MPI_IN_PLACE ? 0 : count_peers(*comm)"),
    "recvtypes": types_of("count_peers(*comm)"),
    "types_of_sources": types_of("count_neighbours(*comm).sources"),
    "types_of_destinations": types_of("count_neighbours(*comm).destinations"),
}


def string_in(keeps_indent: bool) -> Form:
    convert = "string_to_c" if keeps_indent else "word_to_c"
    return Form((Dummy("string"),), "{0}_c", f"char *{{0}}_c = {convert}({{0}}, {{0}}_length);",
                "free({0}_c);")


def unconverted_string(intent: str, shape: str = "") -> Form:
    return Form((Dummy("string", intent, shape),), "{0}, {0}_length")


STRING_FORMS: dict[str, Form] = {
    **dict.fromkeys(("string", "info_key"), string_in(keeps_indent=False)),
    "label": string_in(keeps_indent=True),
    "string_out": Form((Dummy("string", "out"),), "{0}_c", "char {0}_c[LONGEST_STRING_OUT];",
                       "if (!error)\n    string_from_c({0}, {0}_length, {0}_c);"),
    "unconverted_string": unconverted_string("inout"),
    "strings": unconverted_string("in", "*"),
    "string_table": unconverted_string("in", "{detail}, *"),
}


def attribute_in(type_name: str) -> Form:
    return Form((Dummy(type_name),), "{0}_c", "void *{0}_c = attribute_wrap(*{0});",
                "if (error)\n    attribute_release({0}_c);")


def attribute_out(type_name: str) -> Form:
    return Form((Dummy(type_name, "out"),), "&{0}_c", "void *{0}_c = NULL;",
                f"if (!error)\n    *{{0}} = *flag ? ({type_name})attribute_unwrap(*{{detail}}, "
                "{0}_c) : 0;")


def array_or_sentinel(intent: str, convert: str) -> Form:
    return Form((Dummy("int", intent, "*"),), convert + "({0})")


NUMBER_FORMS: dict[str, Form] = {
    **dict.fromkeys(("int", "natural", "thread_level", "target", "dest", "source", "tag", "any_tag",
                     "root"), by_value("int")),
    **dict.fromkeys(("count", "signed_count", "sendcount", "recvcount"), by_value("{Count}")),
    "displacement": by_value("{Displacement}"),
    "bytes": by_value("{Bytes}"),
    "value": by_value("{detail}"),
    "aint": by_value("MPI_Aint"),
    "aint_by_address": by_address("MPI_Aint", "in"),
    "logical": by_value("logical"),
    "logical_by_address": Form((Dummy("logical"),), "(void *){0}"),

    "int_out": by_address("int", "out"),
    "int_inout": by_address("int", "inout"),
    "count_out": by_address("{Count}", "out"),
    "count_inout": by_address("{Count}", "inout"),
    "displacement_out": by_address("{Displacement}", "out"),
    "bytes_out": by_address("{Bytes}", "out"),
    "bytes_inout": by_address("{Bytes}", "inout"),
    "out(MPI_Aint)": by_address("MPI_Aint", "out"),
    "out(MPI_Offset)": by_address("MPI_Offset", "out"),
    "flag": by_address("logical", "out"),
    "index_out": Form((Dummy("int", "out"),), "&{0}_c", "int {0}_c = MPI_UNDEFINED;",
                      "*{0} = {0}_c < 0 ? {0}_c : {0}_c + 1;"),
    # MPI-1 held addresses in default integers. Their differences survive the truncation.
    "narrow_aint_out": Form((Dummy("int", "out"),), "&{0}_c", "MPI_Aint {0}_c = 0;",
                            "*{0} = (MPI_Fint){0}_c;"),

    **dict.fromkeys(("ints_in", "pointer_in(int)"), by_address("int", "in", "*")),
    **dict.fromkeys(("counts_in", "sendcounts", "recvcounts"), by_address("{Count}", "in", "*")),
    **dict.fromkeys(("sdispls", "rdispls"), by_address("{Displacement}", "in", "*")),
    **dict.fromkeys(("send_offsets", "recv_offsets"), by_address("MPI_Aint", "in", "*")),
    "bytes_in": by_address("{Bytes}", "in", "*"),
    "logicals_in": by_address("logical", "in", "*"),
    "logicals_out": by_address("logical", "out", "*"),
    "ints_out": by_address("int", "out", "*"),
    "ints_inout": by_address("int", "inout", "*"),
    "aints_out": by_address("MPI_Aint", "out", "*"),
    "large_counts_out": by_address("MPI_Count", "out", "*"),
    "narrow_aints_in": widened("int", "*{detail}"),
    "ranges": Form((Dummy("int", "in", "3, *"),), "(int(*)[3]){0}"),
    "indices_out": replace(by_address("int", "out", "*"),
                           after="count_from_one({0}, outcount, error);"),
    "weights_in": array_or_sentinel("in", "weights_of"),
    "weights_out": array_or_sentinel("", "weights_of"),
    "errcodes": array_or_sentinel("", "errcodes_of"),

    "attribute_in": attribute_in("MPI_Aint"),
    "attribute_out": attribute_out("MPI_Aint"),
    "narrow_attribute_in": attribute_in("int"),
    "narrow_attribute_out": attribute_out("int"),
}


def status(intent: str, shape: str = "") -> Form:
    return Form((Dummy("MPI_Status", intent, shape),), "status_of({0})")


def callback(interface: str) -> Form:
    return Form((Dummy("callback", "", interface=interface),), "(void *){0}")


FORMS: dict[str, Form] = {
    **HANDLE_FORMS, **BUFFER_FORMS, **STRING_FORMS, **NUMBER_FORMS,
    "status": status(""),
    "statuses": status("", "*"),
    "status_in": status("in"),
    "out(MPI_Status)": status("inout"),
    "in(MPI_F08_status)": by_address("MPI_F08_status", "in"),
    "out(MPI_F08_status)": by_address("MPI_F08_status", "out"),
    "status_integers_in": by_address("int", "in", "MPI_STATUS_SIZE"),
    "status_integers_out": by_address("int", "out", "MPI_STATUS_SIZE"),
    "callback": callback("{detail}"),
    "large_callback": callback("{detail}{suffix}"),
    "absent": Form((), "0"),
    **dict.fromkeys(("is_large", "no_file_yet", "no_request", "ellipsis"), Form((), "")),
}
