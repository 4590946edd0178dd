TESTS += %D%/compilers.sh %D%/limits.sh %D%/trampolines.sh
EXTRA_DIST += \
	%D%/compilers.sh \
	%D%/components.f90 \
	%D%/internal.f90 \
	%D%/legacy.f \
	%D%/limited.c \
	%D%/limits.sh \
	%D%/modern.f90 \
	%D%/nested.c \
	%D%/nested_library.c \
	%D%/objects.cpp \
	%D%/runtime.f90 \
	%D%/trampolines.sh \
	%D%/unset_span.c
