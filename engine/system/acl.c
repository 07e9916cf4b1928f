/* The type aclitem, "grantee=privileges/grantor", and its functions. */
#include "engine/system/acl.h"
#include "engine/base/hash.h"
#include "engine/catalog/acl.h"
#include "engine/system/names.h"
#include "engine/system/rows.h"
#include "engine/types/methods.h"

static_assert(sizeof(AclItem) == sizeof(Value), "an aclitem is its Value's bytes");

static const char letters[] = "arwdDxtXUCTcm";
static const char *const words[] = {"INSERT",  "SELECT", "UPDATE", "DELETE",    "TRUNCATE", "REFERENCES", "TRIGGER",
                                    "EXECUTE", "USAGE",  "CREATE", "TEMPORARY", "CONNECT",  "MAINTAIN"};

const char *privilege_word(Privileges privilege)
{
    return words[__builtin_ctz(privilege)];
}

Privileges privilege_of_word(Text word)
{
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is_word(word, words[i]))
            return 1U << i;
    return text_is_word(word, "temp") ? PRIVILEGE_TEMPORARY : 0;
}

bool fail_privilege(Context *cx, Text word)
{
    return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "unrecognized privilege type: \"%.*s\"", TEXT_ARGS(word));
}

/* The letters by which acldefault() and pg_default_acl name kinds of object. */
static const struct {
    char letter;
    EntryKind kind;
} kinds[] = {
    {'r', ENTRY_TABLE},    {'S', ENTRY_SEQUENCE}, {'n', ENTRY_SCHEMA},
    {'f', ENTRY_FUNCTION}, {'T', ENTRY_ENUM},     {'d', ENTRY_DATABASE},
};

char acl_kind_letter(EntryKind kind)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].kind == kind)
            return kinds[i].letter;
    return 'r';
}

static Value value_of_item(AclItem item)
{
    Value value;
    memcpy(value.bytes, &item, sizeof(item));
    return value;
}

static AclItem item_of(Value value)
{
    AclItem item;
    memcpy(&item, value.bytes, sizeof(item));
    return item;
}

static Datum acl_array(Context *cx, Acl acl)
{
    DatumList items = {0};
    FOR_EACH (item, acl)
        if (item.privileges)
            list_push(cx->arena, &items, (Datum){value_of_item(item)});
    return datum_array(cx, &type_aclitem_array, items);
}

Datum acl_datum(Context *cx, Acl acl)
{
    return acl.count ? acl_array(cx, acl) : DATUM_NULL;
}

static bool read_role(Context *cx, Text name, Oid *role)
{
    Value found = {0};
    bool is_read = !name.length || type_regrole.input(cx, &type_regrole, NO_TYPMOD, name, &found);
    *role = (Oid)found.integer;
    return is_read;
}

static bool aclitem_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    const char *start = text_string(cx->arena, text), *equals = strchr(start, '=');
    if (!equals)
        return fail_invalid_input(cx, type, text);
    AclItem item = {0};
    Privileges latest = 0;
    const char *at = equals + 1;
    for (; *at && *at != '/'; at++) {
        if (*at == '*')
            item.grantable |= latest;
        else if (strchr(letters, *at))
            item.privileges |= latest = 1U << (strchr(letters, *at) - letters);
        else
            return fail_invalid_input(cx, type, text);
    }
    if (!read_role(cx, (Text){start, (size_t)(equals - start)}, &item.grantee) ||
        !read_role(cx, text_of(at + (*at == '/')), &item.grantor))
        return false;
    item.grantor = item.grantor ? item.grantor : OID_SUPERUSER;
    return return_value(value_of_item(item), result);
}

static bool print_role(Context *cx, Oid role, Buffer *out)
{
    return !role || type_regrole.output(cx, &type_regrole, value_int(role), out);
}

static bool aclitem_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    AclItem item = item_of(value);
    print_role(cx, item.grantee, out);
    buffer_add_char(out, '=');
    for (size_t i = 0; letters[i]; i++)
        if (item.privileges >> i & 1)
            buffer_printf(out, "%c%s", letters[i], item.grantable >> i & 1 ? "*" : "");
    buffer_add_char(out, '/');
    return print_role(cx, item.grantor, out);
}

static int aclitem_compare(const Type *type, Value a, Value b)
{
    return memcmp(a.bytes, b.bytes, sizeof(a.bytes));
}

static uint64_t aclitem_hash(const Type *type, Value value)
{
    return hash_bytes(value.bytes, sizeof(value.bytes));
}

const Type type_aclitem_array = {ARRAY_TYPE(1034, "_aclitem", "aclitem[]", &type_aclitem), ARRAY_ORDER};
const Type type_aclitem = {
    .oid = 1033,
    .name = "aclitem",
    .sql_name = "aclitem",
    .storage = STORAGE_FIXED,
    .length = sizeof(AclItem),
    .kind = 'b',
    .category = 'U',
    .array = &type_aclitem_array,
    .input = aclitem_input,
    .output = aclitem_output,
    .receive = receive_as_text,
    .send = aclitem_output,
    .compare = aclitem_compare,
    .hash = aclitem_hash,
};

/* Here a sequence is 's'. Kinds that Catalpa lacks have no privileges. */
static bool default_acl(Call *call, const Value *args, Value *result)
{
    char letter = (char)args[0].integer;
    if (!letter || !strchr("crsdflLnptFST", letter))
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "unrecognized object type abbreviation: %c", letter);
    Acl acl = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (letter == (kinds[i].kind == ENTRY_SEQUENCE ? 's' : kinds[i].letter))
            acl = acl_of(call->cx->arena,
                         &(CatalogEntry){.kind = kinds[i].kind, .oid = FIRST_USER_OID, .owner = (Oid)args[1].integer});
    return return_value(acl_array(call->cx, acl).value, result);
}

static bool explode(Rows *rows, const Value *args)
{
    Array acl = array_open(&type_aclitem_array, args[0]);
    for (size_t i = 0; i < acl.count; i++) {
        AclItem item = item_of(array_get(&acl, i).value);
        for (Privileges privilege = 1; privilege <= item.privileges; privilege <<= 1)
            if (item.privileges & privilege)
                ROW(rows, {"grantor", NUMBER(item.grantor)}, {"grantee", NUMBER(item.grantee)},
                    {"privilege_type", STRING(privilege_word(privilege))},
                    {"is_grantable", FLAG(item.grantable & privilege)});
    }
    return true;
}

static bool make_item(Call *call, const Value *args, Value *result)
{
    AclItem item = {(Oid)args[0].integer, (Oid)args[1].integer};
    char *rest = text_string(call->cx->arena, args[2].text);
    for (const char *word; (word = strsep(&rest, ","));) {
        Privileges privilege = privilege_of_word(text_trim(text_of(word)));
        if (!privilege)
            return fail_privilege(call->cx, text_trim(text_of(word)));
        item.privileges |= privilege;
    }
    item.grantable = args[3].integer ? item.privileges : 0;
    return return_value(value_of_item(item), result);
}

static bool contains(Call *call, const Value *args, Value *result)
{
    Array acl = array_open(&type_aclitem_array, args[0]);
    AclItem wanted = item_of(args[1]);
    for (size_t i = 0; i < acl.count; i++) {
        AclItem item = item_of(array_get(&acl, i).value);
        if (item.grantee == wanted.grantee && item.grantor == wanted.grantor &&
            !(wanted.privileges & ~item.privileges) && !(wanted.grantable & ~item.grantable))
            return return_int(true, result);
    }
    return return_int(false, result);
}

static const Function functions[] = {
    {"makeaclitem", {&type_oid, &type_oid, &type_text, &type_bool}, &type_aclitem, STRICT, make_item},
    {"aclcontains", {&type_aclitem_array, &type_aclitem}, &type_bool, STRICT, contains, .symbol = "@>"},
    {"acldefault", {&type_char, &type_oid}, &type_aclitem_array, STRICT, default_acl},
    {"aclexplode",
     {&type_aclitem_array},
     &type_record,
     STRICT | STABLE,
     LISTING(explode, OUT("grantor", oid), OUT("grantee", oid), OUT("privilege_type", text),
             OUT("is_grantable", bool))},
};

const FunctionFamily acl_family = {"Access control lists", FAMILY_FUNCTIONS(functions)};
