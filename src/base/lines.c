#include "base/lines.h"

#include "base/message.h"
#include "base/text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A line ends in LF, CRLF, CR or the end of the file. */
char *lines_next(struct lines *lines)
{
    size_t length = 0;
    int letter = getc_unlocked(lines->file);

    if (letter == EOF)
        return NULL;
    if (++lines->line > MOST_LINES)
        die_at(lines->path, lines->line, "more lines than the limit of %d", MOST_LINES);
    for (; letter != EOF && letter != '\n' && letter != '\r'; letter = getc_unlocked(lines->file)) {
        if (letter == '\0')
            die_at(lines->path, lines->line, "this is not text in UTF-8: it holds a zero byte");
        if (length == LONGEST_LINE)
            die_at(lines->path, lines->line, "the line is longer than the limit of %d bytes",
                   LONGEST_LINE);
        lines->text[length++] = (char)letter;
    }
    if (letter == '\r' && (letter = getc_unlocked(lines->file)) != '\n')
        ungetc(letter, lines->file);
    lines->text[length] = '\0';
    return lines->text + (text_after(lines->text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}
