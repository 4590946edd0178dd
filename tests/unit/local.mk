# One cmocka program per subject. Each links the layers that it tests.
UNIT_LIBS = src/settings/libsettings.la src/base/libbase.la $(CMOCKA_LIBS)
EXTRA_DIST += %D%/unit.h

if HAVE_CMOCKA
check_PROGRAMS += %D%/containers
TESTS += %D%/containers
%C%_containers_LDADD = $(UNIT_LIBS)
endif

if HAVE_CMOCKA
check_PROGRAMS += %D%/events %D%/sharing
TESTS += %D%/events %D%/sharing
%C%_events_LDADD = src/engine/libengine.la $(UNIT_LIBS)
%C%_sharing_LDADD = src/model/libmodel.la src/engine/libengine.la $(UNIT_LIBS)
endif

if HAVE_CMOCKA
check_PROGRAMS += %D%/folded_ranges %D%/glances %D%/headroom %D%/pace %D%/sampling_rule %D%/warming
TESTS += %D%/folded_ranges %D%/glances %D%/headroom %D%/pace %D%/sampling_rule %D%/warming
%C%_folded_ranges_LDADD = src/compute/libcompute.la $(UNIT_LIBS)
%C%_glances_LDADD = $(%C%_pace_LDADD)
%C%_headroom_LDADD = src/runtime/libheadroom.la $(UNIT_LIBS)
%C%_pace_LDADD = src/compute/libcompute.la src/process/libprocess.la src/abi/libabi.la \
	$(UNIT_LIBS)
%C%_sampling_rule_LDADD = src/compute/libcompute.la $(UNIT_LIBS)
%C%_warming_LDADD = src/compute/libcompute.la $(UNIT_LIBS)
if HAVE_ZYDIS
check_PROGRAMS += %D%/preview
TESTS += %D%/preview
%C%_preview_LDADD = src/compute/libcompute.la src/process/libprocess.la src/model/libmodel.la \
	src/platform/libplatform.la src/engine/libengine.la src/abi/libabi.la $(UNIT_LIBS)
endif
endif

EXTRA_DIST += %D%/input.h %D%/platform_text.h

if HAVE_CMOCKA
INPUT_TESTS = %D%/files %D%/units %D%/settings %D%/platform %D%/topologies %D%/placement
check_PROGRAMS += $(INPUT_TESTS)
TESTS += $(INPUT_TESTS)
%C%_files_LDADD = $(UNIT_LIBS) $(UTF8PROC_LIBS)
%C%_units_LDADD = $(UNIT_LIBS)
%C%_settings_LDADD = $(UNIT_LIBS)
%C%_platform_LDADD = src/platform/libplatform.la $(UNIT_LIBS)
%C%_topologies_LDADD = src/platform/libplatform.la $(UNIT_LIBS)
%C%_placement_LDADD = src/platform/libplatform.la $(UNIT_LIBS)
endif

if HAVE_CMOCKA
check_PROGRAMS += %D%/matching
TESTS += %D%/matching
%C%_matching_LDADD = src/mpi/libmpi.la $(UNIT_LIBS)
endif
