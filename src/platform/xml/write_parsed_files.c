/* write_parsed_files FILE...: run by the build. Prints the table of xml_file.h, in C. */
#include "platform/xml/file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

const struct parsed_file parsed_files[] = {{0}};

static void print_string(const char *bytes, size_t length)
{
    putchar('"');
    for (size_t i = 0; i < length; i++)
        printf(isalpha((unsigned char)bytes[i]) ? "%c" : "\\%03o", (unsigned char)bytes[i]);
    putchar('"');
}

static void print_link(const char *field, int number)
{
    if (number)
        printf(".%s = (struct element *)&element_%d, ", field, number);
}

/* Prints what it refers to first. Returns its number, or 0 for none. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as our own platforms
static int print_element(const struct element *element)
{
    static int count;

    if (!element)
        return 0;
    if (element->text)
        XML_REFUSE(element, "a shipped platform cannot hold text");

    int first_child = print_element(element->first_child);
    int next = print_element(element->next);
    printf("static const struct element element_%d = {.line = %ld, ", ++count, element->line);
    print_link("first_child", first_child);
    print_link("next", next);
    printf(".name = ");
    print_string(element->name, xml_names_size(element));
    puts("};");
    return count;
}

int main(int argc, char **argv)
{
    int roots[argc];

    puts("#include \"platform/xml/file.h\"");
    for (int i = 1; i < argc; i++) {
        struct element *root = xml_read(argv[i]);
        roots[i] = print_element(root);
        xml_destroy(root);
    }
    puts("const struct parsed_file parsed_files[] = {");
    for (int i = 1; i < argc; i++) {
        size_t length = 0;
        char *bytes = xml_file_bytes(argv[i], &length);
        putchar('{');
        print_string(bytes, length);
        printf(", &element_%d},\n", roots[i]);
        free(bytes);
    }
    puts("{0}};");
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
