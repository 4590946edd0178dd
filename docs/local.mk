dist_man_MANS += %D%/orrery.1 %D%/smpicc.1 %D%/smpicxx.1 %D%/smpirun.1

# Make and the shell both expand the pattern, so a new page needs no entry here.
dist_doc_DATA = $(srcdir)/%D%/*.md %D%/clusters.svg %D%/report.png %D%/scaling.svg
