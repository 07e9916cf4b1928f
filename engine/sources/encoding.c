#include "engine/sources/encoding.h"
#include "engine/types/charset.h"
#include <errno.h>
#include <iconv.h>
#include <strings.h>

#define ICONV_FAILED ((iconv_t)-1)

bool encoding_named(Context *cx, const char *name, const char **encoding)
{
    const Charset *charset = charset_by_name(strcasecmp(name, "utf-8-sig") == 0 ? "UTF8" : name);
    *encoding = charset ? charset->iconv : name;
    if (charset)
        return true;
    /* A slash would bring in iconv's modifiers, which drop characters. */
    iconv_t trial = name[0] && !strchr(name, '/') ? iconv_open("UTF-8", *encoding) : ICONV_FAILED;
    if (trial == ICONV_FAILED)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "\"%s\" is not a valid encoding name", name);
    iconv_close(trial);
    return true;
}

size_t encoding_of_mark(Text start, const char **encoding)
{
    static const struct {
        const char *bytes;
        size_t length;
        const char *encoding;
    } marks[] = {{"\xef\xbb\xbf", 3, NULL},
                 {"\xff\xfe\0\0", 4, "UTF-32LE"},
                 {"\0\0\xfe\xff", 4, "UTF-32BE"},
                 {"\xff\xfe", 2, "UTF-16LE"},
                 {"\xfe\xff", 2, "UTF-16BE"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (start.length >= marks[i].length && memcmp(start.data, marks[i].bytes, marks[i].length) == 0) {
            *encoding = marks[i].encoding;
            return marks[i].length;
        }
    }
    return 0;
}

static void close_transcoder(void *transcoder)
{
    iconv_close(transcoder);
}

Transcoder *transcoder_create(Arena *arena, const char *encoding)
{
    iconv_t transcoder = iconv_open("UTF-8", encoding);
    if (transcoder == ICONV_FAILED)
        unwind_out_of_memory(0);
    arena_defer(arena, close_transcoder, transcoder);
    return transcoder;
}

bool transcoder_step(Transcoder *transcoder, Text *in, Room *out)
{
    size_t room = (size_t)(out->end - out->next);
    return !in->length || iconv(transcoder, (char **)&in->data, &in->length, &out->next, &room) != (size_t)-1 ||
           errno != EILSEQ;
}
