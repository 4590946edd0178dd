# Draws scaling.txt, whose columns are ranks, seconds and MiB.
set terminal svg size 760,300 font "sans,12" background "white"
set output "scaling.svg"
set multiplot layout 1,2
set logscale xy
set grid
set xlabel "Ranks"
set format x "10^{%T}"
unset key

set title "Real time (s)"
plot "scaling.txt" using 1:2 with linespoints pointtype 7 linewidth 2 linecolor "#1f5fa8"
set title "Peak memory (MiB)"
plot "scaling.txt" using 1:3 with linespoints pointtype 7 linewidth 2 linecolor "#1f5fa8"
unset multiplot
