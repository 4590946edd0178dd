# The choice of algorithms, and their times.
