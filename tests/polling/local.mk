# Loops that test, probe, or read a clock or a window.
