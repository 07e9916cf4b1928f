#include "engine/types/charset.h"
#include "engine/types/utf8.h"
#include <ctype.h>
#include <iconv.h>

enum { MOST_EXPANSION = 4 }; /* bytes out for a byte in, either way */

static const Charset charsets[] = {
    {0, "SQL_ASCII"},
    {1, "EUC_JP", NULL, "EUC-JP-MS"},
    {2, "EUC_CN", NULL, "EUC-CN"},
    {3, "EUC_KR", NULL, "EUC-KR"},
    {4, "EUC_TW", NULL, "EUC-TW"},
    {5, "EUC_JIS_2004", NULL, "EUC-JISX0213"},
    {6, "UTF8", "Unicode"},
    {8, "LATIN1", "ISO88591", "ISO-8859-1"},
    {9, "LATIN2", "ISO88592", "ISO-8859-2"},
    {10, "LATIN3", "ISO88593", "ISO-8859-3"},
    {11, "LATIN4", "ISO88594", "ISO-8859-4"},
    {12, "LATIN5", "ISO88599", "ISO-8859-9"},
    {13, "LATIN6", "ISO885910", "ISO-8859-10"},
    {14, "LATIN7", "ISO885913", "ISO-8859-13"},
    {15, "LATIN8", "ISO885914", "ISO-8859-14"},
    {16, "LATIN9", "ISO885915", "ISO-8859-15"},
    {17, "LATIN10", "ISO885916", "ISO-8859-16"},
    {18, "WIN1256", "Windows1256", "CP1256"},
    {19, "WIN1258", "Windows1258", "CP1258"},
    {20, "WIN866", "Windows866", "CP866"},
    {21, "WIN874", "Windows874", "CP874"},
    {22, "KOI8R", "KOI8", "KOI8-R"},
    {23, "WIN1251", "Windows1251", "CP1251"},
    {24, "WIN1252", "Windows1252", "CP1252"},
    {25, "ISO_8859_5", NULL, "ISO-8859-5"},
    {26, "ISO_8859_6", NULL, "ISO-8859-6"},
    {27, "ISO_8859_7", NULL, "ISO-8859-7"},
    {28, "ISO_8859_8", NULL, "ISO-8859-8"},
    {29, "WIN1250", "Windows1250", "CP1250"},
    {30, "WIN1253", "Windows1253", "CP1253"},
    {31, "WIN1254", "Windows1254", "CP1254"},
    {32, "WIN1255", "Windows1255", "CP1255"},
    {33, "WIN1257", "Windows1257", "CP1257"},
    {34, "KOI8U", NULL, "KOI8-U"},
    {35, "SJIS", "ShiftJIS", "CP932"},
    {36, "BIG5", "Windows950", "BIG5"},
    {37, "GBK", "Windows936", "GBK"},
    {38, "UHC", "Windows949", "UHC"},
    {39, "GB18030", NULL, "GB18030"},
    {40, "JOHAB", NULL, "JOHAB"},
};

static bool same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (*a && !isalnum((unsigned char)*a))
            a++;
        while (*b && !isalnum((unsigned char)*b))
            b++;
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

const Charset *charset_by_name(const char *name)
{
    for (const Charset *charset = charsets; charset < charsets + COUNT_OF(charsets); charset++)
        if (same_name(name, charset->name) || (charset->alias && same_name(name, charset->alias)))
            return charset;
    return NULL;
}

const Charset *charset_by_id(int id)
{
    for (const Charset *charset = charsets; charset < charsets + COUNT_OF(charsets); charset++)
        if (charset->id == id)
            return charset;
    return NULL;
}

/* ASCII is the same in every one of them. */
static bool passes_unchanged(const Charset *charset, Text text)
{
    return !charset || !charset->iconv || text_is_ascii(text);
}

/* Appends as much as converts, and returns the rest. */
static Text convert(Buffer *out, const char *to, const char *from, Text in)
{
    size_t room = MOST_EXPANSION * in.length;
    char *write = buffer_reserve(out, room), *read = (char *)in.data;
    iconv_t converter = iconv_open(to, from);
    if (converter == (iconv_t)-1)
        return in;
    iconv(converter, &read, &in.length, &write, &room);
    iconv(converter, NULL, NULL, &write, &room); /* some hold a character back, in case an accent follows */
    iconv_close(converter);
    out->length = (size_t)(write - out->data);
    return (Text){read, in.length};
}

bool charset_decode(Context *cx, const Charset *charset, Text bytes, Text *text)
{
    *text = bytes;
    if (!passes_unchanged(charset, bytes)) {
        Buffer out = {cx->arena};
        Text rest = convert(&out, "UTF-8", charset->iconv, bytes);
        if (rest.length)
            return fail(cx, SQLSTATE_CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for encoding \"%s\": 0x%02x",
                        charset->name, (unsigned char)rest.data[0]);
        *text = buffer_text(&out);
    }
    return utf8_check(cx, *text);
}

bool charset_encode(Context *cx, const Charset *charset, Text text, Text *bytes)
{
    *bytes = text;
    if (passes_unchanged(charset, text))
        return true;
    Buffer out = {cx->arena};
    Text rest = convert(&out, charset->iconv, "UTF-8", text);
    *bytes = buffer_text(&out);
    if (rest.length == 0)
        return true;
    Buffer sequence = {cx->arena};
    for (size_t i = 0; i < MIN(utf8_size(rest.data[0]), rest.length); i++)
        buffer_printf(&sequence, " 0x%02x", (unsigned char)rest.data[i]);
    return fail(cx, SQLSTATE_UNTRANSLATABLE_CHARACTER,
                "character with byte sequence%s in encoding \"UTF8\" has no equivalent in encoding \"%s\"",
                buffer_string(&sequence), charset->name);
}

void charset_encode_lossily(Buffer *out, const Charset *charset, Text text)
{
    if (passes_unchanged(charset, text)) {
        buffer_add_text(out, text);
        return;
    }
    while ((text = convert(out, charset->iconv, "UTF-8", text)).length) {
        size_t skipped = MIN(utf8_size(text.data[0]), text.length);
        text = (Text){text.data + skipped, text.length - skipped};
        buffer_add_char(out, '?');
    }
}
