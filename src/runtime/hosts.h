/* Hosts as ranks see them: the functions of smpi_host.h, and which ranks a host has. */
#ifndef ORRERY_RUNTIME_HOSTS_H
#define ORRERY_RUNTIME_HOSTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* As failure_name_ranks() must. */
bool host_name_ranks(uint32_t host, char *text, size_t size);

#endif
