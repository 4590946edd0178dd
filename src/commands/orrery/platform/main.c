/* orrery platform: reads the command line, and loads the file. */
#include "commands/orrery/common/subcommands.h"

#include "base/claims.h"
#include "base/message.h"
#include "commands/common/command.h"
#include "commands/orrery/common/options.h"
#include "commands/orrery/platform/actions.h"
#include "platform/read/shipped.h"
#include "settings/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void print_help(void)
{
    puts("Usage: orrery platform check FILE            validate, summarise, and warn of slips\n"
         "       orrery platform route FILE FROM TO    show the links between two hosts\n"
         "       orrery platform draw FILE [-o SVG]    draw it, by default on standard output\n"
         "       orrery platform list                  show the shipped platforms\n"
         "       orrery platform new [OPTIONS]         write a cluster; --help lists the options\n"
         "\nFILE is a platform's XML file, or the name of a shipped platform.");
    finish_printing();
}

static char *shipped_folder(void)
{
    return installed_folder(DATADIR_FROM_BINDIR "/" PACKAGE "/platforms");
}

/* The platform lasts as long as the command. */
static const struct platform *open_platform(const char *name)
{
    static struct platform *platform;
    static char *path;
    char *folder = shipped_folder();

    path = shipped_resolve_in(folder, name);
    free(folder);
    settings_reset();
    settings_parse("network/engine:simgrid"); /* so that no model in the file is refused */
    platform = platform_load(path);
    settings_finish();
    return platform;
}

static void expect_operands(const char *action, int given, int wanted, const char *names)
{
    if (given != wanted)
        die("'orrery platform %s' takes %s", action, names);
}

static void act_on_file(int argc, char **argv)
{
    static const struct option names[] = {
        {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *action = argv[0];
    const char *output = NULL;

    for (int letter; (letter = option_next(argc, argv, ":o:h", names)) != -1;) {
        if (letter == 'h')
            print_help();
        if (strcmp(action, "draw") != 0)
            die("-o is an option of 'draw' and 'new'");
        output = optarg;
    }

    char **operands = argv + optind;
    if (strcmp(action, "check") == 0) {
        expect_operands(action, argc - optind, 1, "one FILE");
        check_platform(open_platform(operands[0]));
    } else if (strcmp(action, "route") == 0) {
        expect_operands(action, argc - optind, 3, "FILE FROM TO");
        show_route(open_platform(operands[0]), operands[1], operands[2]);
    } else if (strcmp(action, "draw") == 0) {
        expect_operands(action, argc - optind, 1, "one FILE, and perhaps -o SVG");
        if (output && strcmp(output, "-") != 0)
            claim_output(output, "the drawing");
        draw_platform(open_platform(operands[0]), output ? output : "-");
    } else if (strcmp(action, "list") == 0) {
        char *folder = shipped_folder();
        expect_operands(action, argc - optind, 0, "no operand");
        list_platforms(folder);
        free(folder);
    } else {
        die("'orrery platform' can check, route, draw, list or new, but not '%s'", action);
    }
}

int platform_command(int argc, char **argv)
{
    if (argc < 2)
        die("'orrery platform' needs an action: check, route, draw, list or new");
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        print_help();
    if (strcmp(argv[1], "new") == 0)
        write_new_platform(argc - 1, argv + 1);
    else
        act_on_file(argc - 1, argv + 1);
    finish_printing();
}
