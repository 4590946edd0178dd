examplesdir = $(docdir)/examples
dist_examples_DATA = \
	%D%/folded_product.c \
	%D%/planted.c %D%/planted.xml \
	%D%/sampled_kernel.c \
	%D%/stencil.c
