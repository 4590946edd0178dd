/* Fingerprints of the files that runs depend on, so that a change cannot mix two experiments. */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_INPUTS_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_INPUTS_H

#include "commands/orrery/sweep/campaign.h"

#include <stdint.h>

uint64_t fingerprint_of_text(const char *text);

/* Adds to the definition those of the programs, platforms, hostfiles and inputs of all runs. */
void inputs_record(struct campaign *campaign);

/* Each stops the command if a file has changed. We must be in the campaign's directory. */
void inputs_check_all(const struct campaign *campaign);
void inputs_check_run(const struct campaign *campaign, size_t run);

#endif
