/* The buffers of collectives, which a persistent one takes again at each start. */
#ifndef ORRERY_CHECK_STRICT_COLLECTIVE_BUFFERS_H
#define ORRERY_CHECK_STRICT_COLLECTIVE_BUFFERS_H

void collective_buffers_watch(void);

#endif
