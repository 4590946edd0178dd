platformsdir = $(pkgdatadir)/platforms
dist_platforms_DATA = \
	%D%/archer2.xml \
	%D%/csd3.xml \
	%D%/default.xml \
	%D%/dragonfly.xml \
	%D%/ethernet.xml \
	%D%/fat-tree.xml \
	%D%/torus.xml
