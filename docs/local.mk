dist_man_MANS += %D%/smpicc.1 %D%/smpirun.1

dist_doc_DATA = \
	%D%/commands.md \
	%D%/platforms.md
