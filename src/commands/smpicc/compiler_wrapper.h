/* A compiler, with our headers and our library. */
#ifndef ORRERY_COMMANDS_SMPICC_COMPILER_WRAPPER_H
#define ORRERY_COMMANDS_SMPICC_COMPILER_WRAPPER_H

struct language {
    const char *command;  /* the wrapper's name */
    const char *option;   /* that chooses a compiler, with its '=' */
    const char *variable; /* that does so from the environment */
    const char *default_compiler;
    const char *const *flags; /* more to compile with, ended by NULL; may be NULL */
    const char *library;      /* of the language's bindings; may be NULL */
};

_Noreturn void compiler_wrapper_run(const struct language *language, int argc, char **argv);

#endif
