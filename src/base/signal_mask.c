#include "base/signal_mask.h"

#include <sys/syscall.h>
#include <unistd.h>

void signal_mask_change(int how, const sigset_t *mask, sigset_t *previous)
{
    syscall(SYS_rt_sigprocmask, how, mask, previous, NSIG / 8);
}

sigset_t signal_mask_block_all(void)
{
    sigset_t all;
    sigset_t previous;

    sigfillset(&all);
    sigemptyset(&previous);
    signal_mask_change(SIG_SETMASK, &all, &previous);
    return previous;
}

void signal_mask_restore(const sigset_t *previous)
{
    signal_mask_change(SIG_SETMASK, previous, NULL);
}

void signal_mask_block_new_thread(pthread_attr_t *attributes)
{
    sigset_t all;

    sigfillset(&all);
    pthread_attr_setsigmask_np(attributes, &all);
}
