# Self-checking MPI programs. directives.sh says how each is built and run.
MPI_TESTS =
MPI_TESTS += \
	%D%/algorithm_names.sh \
	%D%/collectives.c \
	%D%/message_times.c \
	%D%/overhead_times.c \
	%D%/point_to_point.c \
	%D%/large_blocks.c \
	%D%/sparse_payloads.c
MPI_TESTS += \
	%D%/environment.c \
	%D%/error_handlers.c \
	%D%/exports.sh \
	%D%/foreign_handles.c \
	%D%/growth.c \
	%D%/tool_interface.c \
	%D%/window_errors.c \
	%D%/window_timing.c \
	%D%/windows.c
MPI_TESTS += \
	%D%/datatypes.c \
	%D%/file_formats.c \
	%D%/file_times.c \
	%D%/files.c \
	%D%/operations.c \
	%D%/type_maps.c
MPI_TESTS += \
	%D%/attributes.c \
	%D%/communicator_times.c \
	%D%/communicators.c \
	%D%/dynamic_processes.c \
	%D%/groups.c \
	%D%/many_communicators.c \
	%D%/sessions.c \
	%D%/topologies.c
EXTRA_DIST += %D%/errors.h %D%/times.h

TESTS += $(MPI_TESTS)
# Sanitizing our library changes nothing of what MPICH does.
if !SANITIZED
TESTS += %D%/under_mpich.sh
endif
EXTRA_DIST += $(MPI_TESTS) %D%/cluster.xml %D%/directives.sh %D%/disks.xml %D%/run-program \
	%D%/stand-ins.txt %D%/under_mpich.sh
