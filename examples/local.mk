examplesdir = $(docdir)/examples
dist_examples_DATA = \
	%D%/folded_product.c \
	%D%/sampled_kernel.c \
	%D%/stencil.c
