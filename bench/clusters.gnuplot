# Draws what clusters.py printed into csd3.txt, archer2-2020.txt and archer2-2022.txt.
set terminal svg size 1000,380 font "sans,12" background "white"
set output "clusters.svg"
set multiplot layout 1,3
set logscale xy
set grid
set xlabel "Measured (µs)"
set ylabel "Predicted / measured"
set format x "10^{%T}"
set xtics 100
set yrange [1.0 / 128:128]
set ytics ("1/16" 1.0 / 16, "1/4" 0.25, 1, 4, 16, 64)
set key bottom right samplen 1

do for [name in "csd3 archer2-2020 archer2-2022"] {
    set title name
    plot name . ".txt" using 5:($7 / $5) pointtype 2 pointsize 0.4 linecolor "#c0632b" \
             title "SimGrid's model", \
         "" using 5:($6 / $5) pointtype 7 pointsize 0.4 linecolor "#1f5fa8" title "Full nodes", \
         1 dashtype 2 linecolor "black" notitle
}
unset multiplot
