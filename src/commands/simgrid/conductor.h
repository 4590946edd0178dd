/* The actor that serves the library's requests. */
#ifndef ORRERY_COMMANDS_SIMGRID_CONDUCTOR_H
#define ORRERY_COMMANDS_SIMGRID_CONDUCTOR_H

/* It runs with the simulation, and ends the process when the library has gone. */
void conductor_create(void);

#endif
