/*
 * SimGrid's lexer lets through some things that XML forbids, and users' platforms have them. So
 * libxml2 is told to recover, and each error that is not one of those stops the job.
 */
#include "platform/xml/parse.h"

#include "base/memory.h"
#include "base/text.h"
#include "platform/xml/library.h"

#include <string.h>

enum {
    DEEPEST_NESTING = 64,
    MOST_COMMENTS_IN_TAGS = 1000,
    MOST_ENTITY_USES = 1 << 22
};

struct reader {
    const struct xml_library *xml;
    xmlParserCtxt *parser; /* of the file; an entity's text gets another */
    const char *path;
    char *bytes;
    size_t length;
    bool trusts_encoding, must_restart;
    struct element *root, *open;
    struct element **tail; /* where the next element is attached */
    int depth;
    long line;                         /* where the latest piece ended, and so the next starts */
    size_t text_length, text_capacity; /* of the open element, if it has no child */
    size_t entity_uses, entity_bytes;
};

static struct reader *reader_of(void *parser)
{
    return ((xmlParserCtxt *)parser)->_private;
}

static long current_line(const struct reader *reader)
{
    return reader->parser->inputTab[0]->line;
}

/* Gives the line at which the piece that was just parsed starts. */
static long pass_piece(struct reader *reader)
{
    long start = reader->open ? reader->line : current_line(reader);

    reader->line = current_line(reader);
    return start;
}

static void open_element(void *parser, const xmlChar *name, const xmlChar **attributes)
{
    struct reader *reader = reader_of(parser);
    size_t size = strlen((const char *)name) + 2;
    long line = pass_piece(reader);

    if (++reader->depth > DEEPEST_NESTING)
        die_at(reader->path, line, "elements are nested deeper than the limit of %d",
               DEEPEST_NESTING);
    for (const xmlChar **text = attributes; text && *text; text++)
        size += strlen((const char *)*text) + 1;

    struct element *element = allocate_zeroed(1, sizeof *element + size);
    element->file = reader->path;
    element->line = line;
    element->parent = reader->open;
    char *end = stpcpy(element->name, (const char *)name);
    for (const xmlChar **text = attributes; text && *text; text++)
        end = stpcpy(end + 1, (const char *)*text);

    *reader->tail = element;
    reader->tail = &element->first_child;
    reader->open = element;
    reader->text_length = reader->text_capacity = 0;
}

static void close_element(void *parser, const xmlChar *name)
{
    struct reader *reader = reader_of(parser);

    (void)name;
    pass_piece(reader);
    reader->depth--;
    reader->tail = &reader->open->next;
    reader->open = reader->open->parent;
}

static void add_text(void *parser, const xmlChar *text, int length)
{
    struct reader *reader = reader_of(parser);
    struct element *element = reader->open;
    long line = pass_piece(reader);

    if (!element || element->first_child)
        return;
    for (int i = 0; i < length; i++) {
        line += text[i] == '\n';
        if (!element->text && strchr(BLANKS, text[i]))
            continue;
        if (!element->text)
            element->text_line = line;
        element->text =
            make_room(element->text, reader->text_length + 1, &reader->text_capacity, 1);
        element->text[reader->text_length++] = (char)text[i];
        element->text[reader->text_length] = '\0';
    }
}

static void pass_comment(void *parser, const xmlChar *text)
{
    struct reader *reader = reader_of(parser);
    long line = pass_piece(reader);

    if (text && strstr((const char *)text, "-->"))
        warn("%s:%ld: '--->' does not end a comment, so this one runs on to line %ld", reader->path,
             line, reader->line);
}

static void pass_instruction(void *parser, const xmlChar *target, const xmlChar *text)
{
    (void)target, (void)text;
    pass_piece(reader_of(parser));
}

static xmlEntity *find_entity(void *parser, const xmlChar *name)
{
    struct reader *reader = reader_of(parser);
    xmlEntity *entity = reader->xml->GetDocEntity(reader->parser->myDoc, name);

    if (!entity)
        return NULL;
    if (entity->SystemID)
        die_at(reader->path, current_line(reader),
               "external entities are never loaded, and this one is '%.200s'", entity->SystemID);
    reader->entity_bytes += (size_t)entity->length;
    if (++reader->entity_uses > MOST_ENTITY_USES || reader->entity_bytes > (size_t)LARGEST_XML_MIB
                                                                               << 20)
        die_at(reader->path, current_line(reader),
               "entities are used more than %d times, or make more than %d MiB", MOST_ENTITY_USES,
               LARGEST_XML_MIB);
    return entity;
}

static xmlEntity *refuse_parameter_entity(void *parser, const xmlChar *name)
{
    const struct reader *reader = reader_of(parser);

    die_at(reader->path, current_line(reader),
           "parameter entities, such as %%%.200s;, are not supported", name);
}

static void refuse_attribute_list(void *parser, const xmlChar *element, const xmlChar *name,
                                  int type, int presence, const xmlChar *value,
                                  xmlEnumeration *choices)
{
    const struct reader *reader = reader_of(parser);

    (void)type, (void)presence, (void)value, (void)choices;
    die_at(reader->path, current_line(reader),
           "<!ATTLIST> is not supported: give '%.200s' in each <%.200s>", name, element);
}

static bool is_passed_over(const xmlError *error)
{
    switch (error->code) {
    case XML_ERR_RESERVED_XML_NAME: /* something stands before <?xml */
    case XML_ERR_VERSION_MISSING:
    case XML_ERR_UNKNOWN_VERSION:
    case XML_ERR_SPACE_REQUIRED:
    case XML_ERR_HYPHEN_IN_COMMENT:
    case XML_ERR_INVALID_CHAR: /* bytes that are not UTF-8 stay as they are */
    case XML_ERR_INVALID_ENCODING:
        return true;
    default:
        return error->level == XML_ERR_WARNING;
    }
}

/* There is no recovering from a comment between attributes, so it is wiped out for another try. */
static bool wipe_comment(const struct reader *reader)
{
    const xmlParserInput *input = reader->parser->inputTab[0];
    size_t offset = input->consumed + (size_t)(input->cur - input->base);

    if (offset + strlen("<!--") > reader->length)
        return false;

    char *start = reader->bytes + offset;
    const char *end = memmem(start, reader->length - offset, "-->", strlen("-->"));
    if (!end || !text_after(start, "<!--"))
        return false;
    for (char *letter = start; letter < end + strlen("-->"); letter++)
        *letter = *letter == '\n' ? '\n' : ' ';
    return true;
}

static void judge_error(void *data, const xmlError *error)
{
    struct reader *reader = data;

#if LIBXML_VERSION >= 21100
    /* After a hundred errors it would fall silent. */
    reader->parser->nbErrors = 0;
#endif
    if (reader->must_restart || is_passed_over(error))
        return;
    if (!reader->trusts_encoding && (error->code != XML_ERR_NAME_REQUIRED || !wipe_comment(reader)))
        die_at(reader->path, current_line(reader), "bad XML: %.*s",
               (int)strcspn(error->message, "\n"), error->message);
    reader->must_restart = true;
    reader->parser->disableSAX = true;
}

/* Those that are left to libxml2 keep the entities that the DOCTYPE declares. */
static void set_handlers(xmlSAXHandler *handlers)
{
    *handlers = (xmlSAXHandler){
        /* SAX1, as SAX2 drops a tag at two attributes with no space between. */
        .initialized = 1,
        .startDocument = handlers->startDocument,
        .internalSubset = handlers->internalSubset,
        .entityDecl = handlers->entityDecl,
        .startElement = open_element,
        .endElement = close_element,
        .characters = add_text,
        .ignorableWhitespace = add_text,
        .comment = pass_comment,
        .processingInstruction = pass_instruction,
        .getEntity = find_entity,
        .getParameterEntity = refuse_parameter_entity,
        .attributeDecl = refuse_attribute_list,
    };
}

static void parse(struct reader *reader)
{
    const struct xml_library *xml = reader->xml;

    reader->tail = &reader->root;
    reader->parser = xml->CreateMemoryParserCtxt(reader->bytes, (int)reader->length);
    if (!reader->parser)
        die("cannot read the platform %s: out of memory", reader->path);
    reader->parser->_private = reader;
    xml->CtxtUseOptions(reader->parser, XML_PARSE_RECOVER | XML_PARSE_NOENT | XML_PARSE_NONET |
                                            (reader->trusts_encoding ? 0 : XML_PARSE_IGNORE_ENC));
    set_handlers(reader->parser->sax);
    xml->SetStructuredErrorFunc(reader, (xmlStructuredErrorFunc)judge_error);
    xml->ParseDocument(reader->parser);
    if (!reader->must_restart && (!reader->root || reader->open))
        die_at(reader->path, current_line(reader),
               "bad XML: the file ends before the platform does");
    xml->FreeDoc(reader->parser->myDoc);
    xml->FreeParserCtxt(reader->parser);
}

struct element *xml_parse(const char *path, char *bytes, size_t length)
{
    for (int restarts = 0; restarts <= 1 + MOST_COMMENTS_IN_TAGS; restarts++) {
        struct reader reader = {
            .xml = xml_library(), .path = path, .bytes = bytes, .length = length};
        /* SimGrid ignores the declared encoding, so that may be the cause of a first error. */
        reader.trusts_encoding = restarts == 0;
        parse(&reader);
        if (!reader.must_restart)
            return reader.root;
        xml_destroy(reader.root);
    }
    die_at(path, 1, "more comments stand inside tags than the limit of %d", MOST_COMMENTS_IN_TAGS);
}
