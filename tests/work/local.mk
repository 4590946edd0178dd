# Work inside MPI: packing, copies and operators.
