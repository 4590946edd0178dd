#include "observe/files/json.h"

#include "base/compiler.h"
#include "base/message.h"
#include "process/image/library.h"

struct jansson json;

void json_load_library(void)
{
    const struct import imports[] = {
        {"json_pack", &json.pack},
        {"json_array", &json.array},
        {"json_array_append_new", &json.append},
        {"json_object_set_new", &json.set},
        {"json_dump_callback", &json.dump},
        {"json_dumps", &json.text_of},
        {"json_delete", &json.delete},
    };

    if (!json.pack && !library_load("libjansson.so.4", imports, LENGTH_OF(imports)))
        die("JSON cannot be written without jansson");
}

char *json_quote(const char *text)
{
    json_t *string = json.pack("s", text);
    char *quoted = json.text_of(string, JSON_ENCODE_ANY);

    if (!quoted)
        die("cannot write '%.200s' as JSON", text);
    json.delete(string);
    return quoted;
}
