/* The simulated host of the calling rank: its pstates, and the energy that it has used. */
#ifndef SMPI_HOST_H
#define SMPI_HOST_H

#ifdef __cplusplus
extern "C" {
#endif

struct smpi_host;

/* The other functions take only this host. */
struct smpi_host *smpi_host_self(void);

const char *smpi_host_get_name(const struct smpi_host *);
int smpi_host_core_count(const struct smpi_host *);

/* Speeds are those of one core, in flop/s, without the host's profile. */
double smpi_host_get_speed(const struct smpi_host *);
unsigned long smpi_host_get_nb_pstates(const struct smpi_host *);
double smpi_host_get_pstate_speed(const struct smpi_host *, unsigned long /* pstate */);
unsigned long smpi_host_get_pstate(const struct smpi_host *);
void smpi_host_set_pstate(struct smpi_host *, unsigned long /* pstate */);

/* In joules. It needs --cfg=plugin:host_energy. */
double smpi_host_get_consumed_energy(const struct smpi_host *);

#ifdef __cplusplus
}
#endif

#endif
