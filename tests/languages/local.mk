TESTS += %D%/cxx.sh %D%/fortran.sh %D%/limits.sh %D%/trampolines.sh
# A sanitizer needs terabytes of address space, at places of its own.
if !SANITIZED
TESTS += %D%/address_space.sh
endif

EXTRA_DIST += \
	%D%/address_space.sh \
	%D%/components.f90 \
	%D%/cxx.sh \
	%D%/fortran.sh \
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
