#include "engine/sources/encoding.h"
#include <errno.h>
#include <iconv.h>
#include <strings.h>

#define ICONV_FAILED ((iconv_t)-1)

/* Names that iconv does not know. */
static const struct {
    const char *name, *encoding;
} aliases[] = {
    {"utf8", NULL},       {"utf-8", NULL},       {"utf-8-sig", NULL},  {"unicode", NULL},
    {"sql_ascii", NULL},  {"latin-1", "LATIN1"}, {"euc_jp", "EUC-JP"}, {"euc_kr", "EUC-KR"},
    {"euc_cn", "EUC-CN"}, {"euc_tw", "EUC-TW"},  {"sjis", "CP932"},    {"latin9", "ISO-8859-15"},
};

bool encoding_named(Context *cx, const char *name, const char **encoding)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (strcasecmp(name, aliases[i].name) == 0) {
            *encoding = aliases[i].encoding;
            return true;
        }
    }
    if (strncasecmp(name, "win", 3) == 0 && name[3] >= '0' && name[3] <= '9')
        *encoding = format(cx, "CP%s", name + 3);
    else if (strncasecmp(name, "iso_8859_", 9) == 0)
        *encoding = format(cx, "ISO-8859-%s", name + 9);
    else
        *encoding = arena_string(cx->arena, name);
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

Transcoder *transcoder_create(Arena *arena, const char *from, const char *to)
{
    iconv_t transcoder = iconv_open(to ? to : "UTF-8", from ? from : "UTF-8");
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

bool transcoder_append(Transcoder *transcoder, Text *in, Buffer *out)
{
    enum { MOST_GROWTH = 4 };
    size_t size = (in->length + 1) * MOST_GROWTH;
    char *start = buffer_reserve(out, size);
    Room room = {start, start + size};
    bool is_valid = transcoder_step(transcoder, in, &room);
    out->length += (size_t)(room.next - start);
    return is_valid;
}
