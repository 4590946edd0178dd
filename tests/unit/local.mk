# One cmocka program per subject. Each links the layers that it tests.
UNIT_LIBS = src/base/libbase.la $(CMOCKA_LIBS)
EXTRA_DIST += %D%/unit.h

if HAVE_CMOCKA
check_PROGRAMS += %D%/containers
TESTS += %D%/containers
%C%_containers_LDADD = $(UNIT_LIBS)
endif
