/* orrery platform list: each shipped platform, with the description that its outer zone gives. */
#include "commands/orrery/platform/actions.h"

#include "base/message.h"
#include "platform/xml/xml.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define EXTENSION ".xml"

static const char *description_of(const struct element *root)
{
    XML_EACH_CHILD (zone, root) {
        XML_EACH_CHILD (child, zone) {
            if (xml_is(child, "prop") && strcmp(xml_text(child, "id", ""), "description") == 0)
                return xml_text(child, "value", "");
        }
    }
    return "";
}

void list_platforms(const char *folder)
{
    glob_t found;

    /* From inside, as the folder's own name may look like a pattern. */
    if (chdir(folder) != 0 || glob("*" EXTENSION, 0, NULL, &found) != 0)
        die("%s holds no platforms", folder);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *file = found.gl_pathv[i];
        struct element *root = xml_read(file);

        printf("%-10.*s %s\n", (int)(strlen(file) - strlen(EXTENSION)), file, description_of(root));
        xml_destroy(root);
    }
    globfree(&found);
}
