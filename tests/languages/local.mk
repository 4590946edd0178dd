TESTS += %D%/compilers.sh
EXTRA_DIST += %D%/compilers.sh %D%/legacy.f %D%/modern.f90 %D%/objects.cpp %D%/runtime.f90
