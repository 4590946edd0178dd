/* Follows messages and requests, to learn who waits for whom. */
#ifndef ORRERY_OBSERVE_ANALYSIS_MESSAGES_H
#define ORRERY_OBSERVE_ANALYSIS_MESSAGES_H

#include "observe/analysis/facts.h"

/* A `part` is a step of a larger request. */
void messages_add_part(const struct part_addition *addition);
void messages_post_send(const struct send_posting *posting);
void messages_post_receive(const struct mention *receive);
void messages_match(const struct matching *matching);
void messages_probe(const struct mention *transfer);

/* A matched message has had to wait until then for its receiver to look. */
void messages_notice(const struct transfer_news *news);

/* These two pass on what is no message's to the errands. */
void messages_depart(const struct departure *departure);
void messages_arrive(const struct transfer_news *arrival);

/* Its owner, or its whole, learns that a request is complete. This may be told more than once. */
void messages_see(const struct mention *request);

/* Once ranks have threads, that is told on another stack than the owner's, and then by the wait. */
void messages_see_from_afar(const struct mention *request);
void messages_see_awaited(const struct mention *request);

#endif
