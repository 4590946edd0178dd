/* The loader's functions as copies need them: it knows only the originals. */
#ifndef ORRERY_PROCESS_COPIES_LOADER_H
#define ORRERY_PROCESS_COPIES_LOADER_H

/* Call it before any object is bound again. */
void loader_replace_functions(void);

#endif
