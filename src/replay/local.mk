noinst_LTLIBRARIES += %D%/libreplay.la
%C%_libreplay_la_SOURCES = \
	%D%/format.c %D%/format.h \
	%D%/play/action.c %D%/play/action.h \
	%D%/play/collectives.c \
	%D%/play/comms.c \
	%D%/play/errands.c \
	%D%/play/messages.c \
	%D%/play/player.h \
	%D%/play/replay.c %D%/play/replay.h \
	%D%/play/requests.c \
	%D%/play/source.c %D%/play/source.h \
	%D%/play/windows.c \
	%D%/record/collectives.c \
	%D%/record/errands.c \
	%D%/record/files.c %D%/record/files.h \
	%D%/record/line.c %D%/record/line.h \
	%D%/record/messages.c \
	%D%/record/recorder.c %D%/record/recorder.h \
	%D%/record/recording.h \
	%D%/record/requests.c \
	%D%/record/windows.c
