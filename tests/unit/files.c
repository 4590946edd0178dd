#include "input.h"

#include "base/file_id.h"
#include "base/lines.h"
#include "base/output.h"
#include "base/system/search.h"
#include "base/utf8.h"

#include <errno.h>

static const char *dripping;

static bool drip_one_byte(struct lines *lines)
{
    static char drop[2];

    if (!*dripping)
        return false;
    drop[0] = *dripping++;
    lines->next = drop;
    lines->end = drop + 1;
    return true;
}

static void assert_six_lines(struct lines *lines)
{
    static const char *const expected[] = {"one", "", "three", "", "five", "six"};

    for (size_t i = 0; i < LENGTH_OF(expected); i++) {
        assert_string_equal(lines_next(lines), expected[i]);
        assert_int_equal(lines->line, i + 1);
    }
    assert_null(lines_next(lines));
    assert_null(lines_next(lines));
}

static void lines_are_alike_from_any_source(void **state)
{
    const char *text = "\xEF\xBB\xBFone\r\n\r\nthree\r\rfive\nsix";
    struct scratch scratch = scratch_holding(text);
    struct lines *of_file = lines_open(scratch.path);
    struct lines whole = lines_of_text(text, "text");
    struct lines in_drops = lines_of_text("", "drops");

    (void)state;
    assert_six_lines(&whole);
    assert_six_lines(of_file);
    assert_true(lines_close(of_file));
    dripping = text;
    in_drops.refill = drip_one_byte;
    assert_six_lines(&in_drops);
    close(scratch.file);
}

static void read_first_line(const char *path)
{
    lines_next(lines_open(path));
}

static void what_is_not_text_is_told(void **state)
{
    struct lines *folder = lines_open(".");

    (void)state;
    assert_refused(read_first_line, "/dev/zero", "/dev/zero:1: this is not text");
    assert_null(lines_next(folder));
    assert_false(lines_close(folder));
    assert_int_equal(errno, EISDIR);
}

static bool is_not_tab(int32_t character)
{
    return character != '\t';
}

static void only_valid_characters_are_kept(void **state)
{
    static const struct utf8_rules rules = {utf8proc_iterate, is_not_tab, "?"};
    static const char *const cases[][2] = {
        {"a\tz", "a?z"},
        {"\xC3\xA9\xF4\x8F\xBF\xBF", "\xC3\xA9\xF4\x8F\xBF\xBF"}, /* U+00E9, U+10FFFF */
        {"\xE9t\xE9", "?t?"},                                     /* Latin-1 */
        {"\xC0\xAF", "??"},                                       /* longer than need be */
        {"\xED\xA0\x80", "???"},                                  /* a surrogate */
        {"\xF4\x90\x80\x80", "????"},                             /* past Unicode */
        {"z\xE2\x82", "z??"},                                     /* cut short */
    };

    (void)state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        char *text = duplicate_text(cases[i][0]);
        utf8_clean(&rules, text, text);
        assert_string_equal(text, cases[i][1]);
        free(text);
    }
}

static bool is_outside_a(const char *path)
{
    return *path != 'a';
}

static void the_first_wanted_folder_wins(void **state)
{
    char *path = search_folders(":a::b:c", "x", is_outside_a);

    (void)state;
    assert_string_equal(path, "b/x");
    assert_null(search_folders("a:", "x", is_outside_a));
    assert_null(search_folders(NULL, "x", is_outside_a));
    free(path);
}

static void files_are_known_by_any_name(void **state)
{
    (void)state;
    assert_true(paths_are_one_file("/dev/null", "/dev/../dev/null"));
    assert_false(paths_are_one_file("/dev/null", "/dev/zero"));
    assert_false(paths_are_one_file("absent", "absent"));
    assert_false(descriptors_are_one_file(-1, -1));
}

static void assert_file_is(const char *path, off_t size, mode_t mode)
{
    struct stat status;

    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_size, size);
    assert_int_equal(status.st_mode & ACCESSPERMS, mode);
}

static void write_draft(struct output *output, const char *text)
{
    assert_true(output_open(output));
    fputs(text, output->stream);
    assert_true(output_close(output));
}

static void a_file_is_replaced_only_when_finished(void **state)
{
    char folder[] = "files-XXXXXX";
    char *path = format_text("%s/result", mkdtemp(folder));
    struct output output = output_create(path);

    (void)state;
    umask(022);
    write_draft(&output, "1");
    assert_true(output_finish(&output, true));
    assert_file_is(path, 1, 0644);

    chmod(path, 0640);
    write_draft(&output, "22");
    assert_false(output_finish(&output, false));
    write_draft(&output, "333");
    assert_file_is(path, 1, 0640);
    assert_true(output_finish(&output, true));
    assert_file_is(path, 3, 0640);

    unlink(path);
    assert_int_equal(rmdir(folder), 0);
    output_destroy(&output);
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_alike_from_any_source),
        cmocka_unit_test(what_is_not_text_is_told),
        cmocka_unit_test(only_valid_characters_are_kept),
        cmocka_unit_test(the_first_wanted_folder_wins),
        cmocka_unit_test(files_are_known_by_any_name),
        cmocka_unit_test(a_file_is_replaced_only_when_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
