#!/bin/sh
# Debian's mpi4py, and the lines of Python in reports.
# shellcheck source=tests/foreign/common.sh
. "$(dirname "$0")/common.sh"
python=/usr/bin/python3
needs $python
[ -d /usr/lib/python3/dist-packages/mpi4py ] || skip "python3-mpi4py is not installed"
export PYTHONDONTWRITEBYTECODE=1

# place FUNCTION MARK: the pattern of the line that ends with the comment # MARK
place() {
    echo "$1 at .*ring.py:$(grep -n "# $2\$" "$here/ring.py" | cut -d : -f 1)"
}

simulates 0 3 -analyze $python "$here/ring.py"
prints "[['ring.py', 1], 2]"
says 'ring.py:[0-9]+ in receive'

printf '#!/bin/sh\n%s "$@"\n' $python >wrapper
chmod +x wrapper
simulates 1 2 ./wrapper "$here/ring.py" stuck
says "rank 1: MPI_Mprobe.* called from $(place receive receives)"

simulates 139 1 env $python "$here/ring.py" crash
says "in Python: $(place main crashes)"

simulates 1 1 $python -c "import os; exit(os.system('$python $here/ring.py') > 0)"
says 'child of a rank, and would run outside the simulation'

cat >steps.py <<'END'
from mpi4py import MPI
for step in range(500):
    MPI.COMM_WORLD.allreduce(step)
    MPI.COMM_WORLD.Barrier()
END
unmeasured=--cfg=smpi/simulate-computation:no
simulates 0 3 $unmeasured -analyze $python steps.py
says "[-]steps 'steps.py:4:500'"
simulates 0 3 $unmeasured -steps steps.py:4:500 $python steps.py
says 'cut short'
simulates 1 3 $unmeasured -steps steps.py:3:500 $python steps.py
says 'steps.py:3 calls both MPI_[A-Za-z_]+ and MPI_'
