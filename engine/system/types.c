/* The catalogs of types, casts, collations and conversions. */
#include "engine/catalog/domains.h"
#include "engine/catalog/row_types.h"
#include "engine/system/acl.h"
#include "engine/system/objects.h"
#include "engine/system/printing/deparse.h"
#include "engine/system/procedures.h"
#include "engine/system/relations.h"
#include "engine/types/charset.h"
#include "engine/types/collation.h"
#include "engine/types/ranges/range.h"
#include <ctype.h>

static Datum method(Rows *rows, const Type *type, TypeMethod which)
{
    return NUMBER(type_method_oid(rows->cx, type, which));
}

static void add_type(Rows *rows, const Type *type)
{
    Context *cx = rows->cx;
    const CatalogEntry *entry = type_entry(cx, type);
    ROW(rows, {"oid", NUMBER(type->oid)}, {"typname", STRING(type_catalog_name(cx, type))},
        {"typnamespace", NUMBER(type_schema(cx, type))}, {"typowner", NUMBER(entry ? entry->owner : OID_SUPERUSER)},
        {"typlen", NUMBER(type->length)}, {"typbyval", FLAG(type_by_value(type))},
        {"typtype", NUMBER(type->element == &type_record ? 'p' : type->kind)},
        {"typcategory", NUMBER(type->element == &type_record ? 'P' : type->category)},
        {"typispreferred", FLAG(type->preferred)}, {"typdelim", NUMBER(',')},
        {"typelem", NUMBER(type->element        ? type->element->oid
                           : type == &type_name ? type_char.oid
                                                : 0)},
        {"typarray", NUMBER(type->array ? type->array->oid : 0)},
        IF_WANTED(rows, "typsubscript", NUMBER(type->element ? procedure_oid_named(ARRAY_SUBSCRIPT_HANDLER) : 0)),
        IF_WANTED(rows, "typinput", method(rows, type, METHOD_INPUT)),
        IF_WANTED(rows, "typoutput", method(rows, type, METHOD_OUTPUT)),
        IF_WANTED(rows, "typreceive", method(rows, type, METHOD_RECEIVE)),
        IF_WANTED(rows, "typsend", method(rows, type, METHOD_SEND)), {"typalign", NUMBER(type_alignment(type))},
        {"typstorage", NUMBER(type_storage(type))}, {"typcollation", NUMBER(field_collation(&(Field){.type = type}))},
        {"typacl",
         entry && !type->element && entry_class(entry) == OID_PG_TYPE ? acl_datum(cx, entry->acl) : DATUM_NULL});
}

/* A description will do. The type itself, once made, would be kept for good. */
static void add_row_type(Rows *rows, const CatalogEntry *entry)
{
    Type type = {entry->oid, .length = -1, .kind = 'c', .category = 'C'};
    Type array = {entry->oid | ROW_ARRAY_OID_BIT, .length = -1, .kind = 'b', .category = 'A', .element = &type};
    type.array = &array;
    add_type(rows, &type);
    AMEND(rows, {"typrelid", NUMBER(entry->oid)});
    add_type(rows, &array);
}

static void add_domain(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    const Type *type = domain_type(cx, entry);
    const Field *base = &entry->domain.value.field;
    const CatalogEntry *filler = domain_with_default(cx, &(Field){.domain = entry->oid});
    add_type(rows, type);
    AMEND(rows, {"typbasetype", NUMBER(type_as_declared(cx, base->type, base->domain)->oid)},
          {"typtypmod", NUMBER(declared_typmod(base))}, {"typndims", FLAG(base->type->element)},
          {"typnotnull", FLAG(base->not_null)}, {"typcollation", NUMBER(field_collation(base))},
          {"typbyval", FLAG(type_by_value(base->type))}, {"typalign", NUMBER(type_alignment(base->type))},
          {"typstorage", NUMBER(type_storage(base->type))},
          IF_WANTED(rows, "typoutput", method(rows, base->type, METHOD_OUTPUT)),
          IF_WANTED(rows, "typsend", method(rows, base->type, METHOD_SEND)));
    /* A default may come from any domain beneath, and its text follows the search path. */
    rows->is_transient |= ROWS_WANT(rows, "typdefaultbin") || ROWS_WANT(rows, "typdefault");
    if (filler)
        AMEND(rows, {"typdefaultbin", datum_tree(cx, TREE_DOMAIN_DEFAULT, filler->oid)},
              IF_WANTED(rows, "typdefault", STRING(deparse_default(cx, filler, &filler->domain.value, false))));
    add_type(rows, type->array);
    AMEND(rows, {"typcollation", NUMBER(field_collation(base))});
}

static void fill_builtin_types(Rows *rows)
{
    size_t count;
    const Type *const *types = builtin_types(&count);
    for (size_t i = 0; i < count; i++)
        add_type(rows, types[i]);
}

static void add_types(Rows *rows, const CatalogEntry *entry)
{
    if (entry->kind == ENTRY_ENUM || entry->kind == ENTRY_RANGE) {
        const Type *type = catalog_type(rows->cx, entry->oid);
        add_type(rows, type);
        add_type(rows, type->array);
    } else if (entry->kind == ENTRY_DOMAIN) {
        add_domain(rows, entry);
    } else if (has_row_type(entry)) {
        add_row_type(rows, entry);
    }
}

static void add_labels(Rows *rows, const CatalogEntry *entry)
{
    enum { LABEL_BITS = 12 };
    for (size_t i = 0; i < entry->enumeration.labels.count; i++)
        ROW(rows, {"oid", NUMBER((Oid)((entry->oid << LABEL_BITS) + i))}, {"enumtypid", NUMBER(entry->oid)},
            {"enumsortorder", REAL((double)i + 1)}, {"enumlabel", STRING(entry->enumeration.labels.items[i].name)});
}

static void add_range(Rows *rows, const Type *type)
{
    const RangeFamily *family = range_family(type);
    if (family && family->range == type)
        ROW(rows, {"rngtypid", NUMBER(type->oid)}, {"rngsubtype", NUMBER(family->subtype->oid)},
            {"rngmultitypid", NUMBER(family->multirange->oid)},
            {"rngcollation", NUMBER(field_collation(&(Field){.type = family->subtype}))},
            {"rngsubopc", NUMBER(operator_class_of(family->subtype))});
}

static void fill_builtin_ranges(Rows *rows)
{
    size_t count;
    const Type *const *types = builtin_types(&count);
    for (size_t i = 0; i < count; i++)
        add_range(rows, types[i]);
}

static void add_own_range(Rows *rows, const CatalogEntry *entry)
{
    add_range(rows, entry->range.type);
}

/* A cast with no function here may still have one by the target's name, as int8(integer) does. */
static void add_cast(Rows *rows, const Cast *cast)
{
    enum { FIRST_CAST_OID = 10000 };
    const Function *named = function_find(cast->target->name, &cast->source, 1);
    const Function *function = named && named->result == cast->target ? named : cast->function;
    Oid procedure = function ? procedure_oid(function) : 0;
    bool is_binary = !cast->function && cast->source->length == cast->target->length;
    ROW(rows, {"oid", NUMBER(FIRST_CAST_OID + (int64_t)rows->count)}, {"castsource", NUMBER(cast->source->oid)},
        {"casttarget", NUMBER(cast->target->oid)}, {"castfunc", NUMBER(is_binary ? 0 : procedure)},
        {"castcontext", NUMBER("iae"[cast->context])}, {"castmethod", NUMBER(is_binary ? 'b' : 'f')});
}

static void fill_cast(Rows *rows)
{
    size_t count;
    const FunctionFamily *const *families = function_families(&count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < families[i]->cast_count; j++)
            add_cast(rows, &families[i]->casts[j]);
}

/* Text is converted only to and from UTF-8. */
static void fill_conversion(Rows *rows)
{
    enum { FIRST_CONVERSION_OID = 4400, MOST_CHARSETS = 64 };
    for (int id = 0; id < MOST_CHARSETS; id++) {
        const Charset *charset = charset_by_id(id);
        for (int outward = 0; charset && charset->iconv && outward < 2; outward++) {
            char *name = format(rows->cx, outward ? "utf8_to_%s" : "%s_to_utf8", charset->name);
            for (char *c = name; *c; c++)
                *c = (char)tolower((unsigned char)*c);
            ROW(rows, {"oid", NUMBER(FIRST_CONVERSION_OID + 2 * id + outward)}, {"conname", STRING(name)},
                {"conforencoding", NUMBER(outward ? ENCODING_UTF8 : id)},
                {"contoencoding", NUMBER(outward ? id : ENCODING_UTF8)});
        }
    }
}

static void fill_collation(Rows *rows)
{
    FOR_EACH (collation, all_collations()) {
        Datum libc_locale = STRING(collation.provider == 'c' ? collation.name : NULL);
        ROW(rows, {"oid", NUMBER(collation.oid)}, {"collname", STRING(collation.name)},
            {"collprovider", NUMBER(collation.provider)}, {"collcollate", libc_locale}, {"collctype", libc_locale},
            {"colllocale", STRING(collation.locale)});
    }
}

/* Every type with an order has one operator class in a family of its own, and both have the type's OID.
 * This gives the name of both, or NULL. */
static const char *operator_class_name(Context *cx, const Type *type)
{
    bool is_generic =
        type == &type_anyarray || type == &type_anyenum || type == &type_anyrange || type == &type_anymultirange;
    if (operator_class_of(type) != type->oid || !(type->compare || is_generic))
        return NULL;
    return format(cx, "%s_ops", type->name + (is_generic ? strlen("any") : 0));
}

static void fill_opclass(Rows *rows)
{
    size_t count;
    const Type *const *types = builtin_types(&count);
    for (size_t i = 0; i < count; i++) {
        Datum name = STRING(operator_class_name(rows->cx, types[i])), oid = NUMBER(types[i]->oid);
        if (!name.is_null)
            ROW(rows, {"oid", oid}, {"opcname", name}, {"opcfamily", oid}, {"opcintype", oid});
    }
}

static void fill_opfamily(Rows *rows)
{
    size_t count;
    const Type *const *types = builtin_types(&count);
    for (size_t i = 0; i < count; i++) {
        Datum name = STRING(operator_class_name(rows->cx, types[i]));
        if (!name.is_null)
            ROW(rows, {"oid", NUMBER(types[i]->oid)}, {"opfname", name});
    }
}

static const SystemRelation relations[] = {
    {"pg_type",
     1247,
     "oid oid, typname name, typnamespace oid, typowner oid, typlen int2, typbyval bool, typtype char, "
     "typcategory char, typispreferred bool, typisdefined bool=t, typdelim char, typrelid oid, typsubscript regproc, "
     "typelem oid, typarray oid, typinput regproc, typoutput regproc, typreceive regproc, typsend regproc, "
     "typmodin regproc, typmodout regproc, typanalyze regproc, typalign char, typstorage char, typnotnull bool, "
     "typbasetype oid, typtypmod int4=-1, typndims int4, typcollation oid, typdefaultbin pg_node_tree?, "
     "typdefault text?, typacl _aclitem?",
     fill_builtin_types,
     {add_types, KINDS_WITH_COLUMNS | KIND_BIT(ENTRY_ENUM) | KIND_BIT(ENTRY_DOMAIN) | KIND_BIT(ENTRY_RANGE)},
     KEPT},
    {"pg_enum", 3501, "oid oid, enumtypid oid, enumsortorder float4, enumlabel name",
     .entries = {add_labels, KIND_BIT(ENTRY_ENUM), "enumtypid"}, .flags = KEPT | ORDERED},
    {"pg_range",
     3541,
     "rngtypid oid, rngsubtype oid, rngmultitypid oid, rngcollation oid, rngsubopc oid, rngcanonical regproc, "
     "rngsubdiff regproc",
     fill_builtin_ranges,
     {add_own_range, KIND_BIT(ENTRY_RANGE)},
     KEPT},
    {"pg_cast", 2605, "oid oid, castsource oid, casttarget oid, castfunc oid, castcontext char, castmethod char",
     fill_cast, .flags = KEPT},
    /* colliculocale is for psql 15 and 16. */
    {"pg_collation", 3456,
     "oid oid, collname name, collnamespace oid=11, collowner oid=10, collprovider char, collisdeterministic bool=t, "
     "collencoding int4=-1, collcollate text?, collctype text?, colllocale text?, collicurules text?, "
     "collversion text?, colliculocale text?",
     fill_collation, .flags = KEPT},
    {"pg_opclass", 2616,
     "oid oid, opcmethod oid=403, opcname name, opcnamespace oid=11, opcowner oid=10, opcfamily oid, opcintype oid, "
     "opcdefault bool=t, opckeytype oid",
     fill_opclass, .flags = KEPT},
    {"pg_opfamily", 2753, "oid oid, opfmethod oid=403, opfname name, opfnamespace oid=11, opfowner oid=10",
     fill_opfamily},
    {"pg_conversion", 2607,
     "oid oid, conname name, connamespace oid=11, conowner oid=10, conforencoding int4, contoencoding int4, "
     "conproc regproc, condefault bool=t",
     fill_conversion},
};
SYSTEM_RELATIONS(type_catalogs, OID_PG_CATALOG, relations);
