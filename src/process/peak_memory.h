#ifndef ORRERY_PROCESS_PEAK_MEMORY_H
#define ORRERY_PROCESS_PEAK_MEMORY_H

/* The most that the whole job has had in this machine's memory. For any thread. */
double job_peak_bytes(void);

/* About as much of that as has come in small pages. */
double job_small_page_bytes(void);

#endif
