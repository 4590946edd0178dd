API_CHAPTERS = \
	%D%/api/collective.api \
	%D%/api/communicator.api \
	%D%/api/conversion.api \
	%D%/api/dynamic.api \
	%D%/api/environment.api \
	%D%/api/group.api \
	%D%/api/info.api \
	%D%/api/one_sided.api \
	%D%/api/operation.api \
	%D%/api/datatype.api \
	%D%/api/file.api \
	%D%/api/point_to_point.api \
	%D%/api/request.api \
	%D%/api/session.api \
	%D%/api/tool.api \
	%D%/api/topology.api

GENERATED_WRAPPERS = \
	%D%/generated/collective.c \
	%D%/generated/communicator.c \
	%D%/generated/conversion.c \
	%D%/generated/dynamic.c \
	%D%/generated/environment.c \
	%D%/generated/group.c \
	%D%/generated/info.c \
	%D%/generated/one_sided.c \
	%D%/generated/operation.c \
	%D%/generated/datatype.c \
	%D%/generated/file.c \
	%D%/generated/point_to_point.c \
	%D%/generated/request.c \
	%D%/generated/session.c \
	%D%/generated/tool.c \
	%D%/generated/topology.c

GENERATED_PROTOTYPES = \
	src/mpi/calls/collective.h \
	src/mpi/calls/communicator.h \
	src/mpi/calls/conversion.h \
	src/mpi/calls/datatype.h \
	src/mpi/calls/dynamic.h \
	src/mpi/calls/environment.h \
	src/mpi/calls/file.h \
	src/mpi/calls/group.h \
	src/mpi/calls/info.h \
	src/mpi/calls/one_sided.h \
	src/mpi/calls/operation.h \
	src/mpi/calls/point_to_point.h \
	src/mpi/calls/request.h \
	src/mpi/calls/session.h \
	src/mpi/calls/tool.h \
	src/mpi/calls/topology.h

GENERATOR_INPUTS = $(API_CHAPTERS) %D%/api/constants.txt %D%/api/mpi.h.in \
	tools/bindings/__main__.py tools/bindings/c_headers.py tools/bindings/c_wrappers.py \
	tools/bindings/description.py tools/bindings/kinds.py \
	%D%/api/fortran_common.in %D%/api/mpif.h.in %D%/api/modules.f90.in \
	tools/bindings/fortran_entries.py tools/bindings/fortran_forms.py \
	tools/bindings/fortran_modules.py tools/bindings/fortran_procedures.py \
	%D%/api/foreign/lacking.txt %D%/api/foreign/meanings.txt %D%/api/foreign/mpich.txt \
	%D%/api/foreign/openmpi.txt tools/bindings/foreign_constants.py \
	tools/bindings/foreign_entries.py tools/bindings/foreign_symbols.py
GENERATOR_STAMP = $(srcdir)/%D%/generated/stamp

# The output goes in the source tree and in the tarball, so that only a checkout needs Python.
$(GENERATOR_STAMP): $(GENERATOR_INPUTS)
	$(AM_V_GEN)test "$(PYTHON)" != : || { echo "the bindings need Python 3.9" >&2; exit 1; }; \
	$(PYTHON) -B $(srcdir)/tools/bindings $(srcdir) && touch $@

BUILT_SOURCES += $(GENERATOR_STAMP)
EXTRA_DIST += $(GENERATOR_INPUTS) $(GENERATOR_STAMP) $(GENERATED_PROTOTYPES)
MAINTAINERCLEANFILES += $(GENERATOR_STAMP) $(GENERATED_WRAPPERS) include/smpi/mpi.h $(GENERATED_PROTOTYPES)
smpiinclude_HEADERS += include/smpi/mpi.h

noinst_LTLIBRARIES += %D%/libbinding.la
%C%_libbinding_la_SOURCES = $(GENERATED_WRAPPERS) %D%/addresses.c %D%/any_thread.c %D%/caller.h \
	%D%/conversions.c %D%/entry.h %D%/shortcuts.c %D%/shortcuts.h \
	%D%/services.c %D%/services.h
