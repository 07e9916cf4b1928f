/* CREATE SEQUENCE, and the options that it shares with ALTER SEQUENCE and identity columns. */
#include "engine/catalog/sequences.h"
#include "engine/commands/definitions.h"
#include <inttypes.h>

CatalogEntry *sequence_draft(Context *cx, const CatalogEntry *schema, const char *name, const Type *type)
{
    CatalogEntry *draft = entry_draft(cx, ENTRY_SEQUENCE, schema, name);
    draft->columns = sequence_columns(cx->arena);
    draft->sequence.type = type;
    draft->sequence.increment = draft->sequence.cache = 1;
    return draft;
}

void sequence_restart(Context *cx, CatalogEntry *draft, int64_t value)
{
    draft->sequence.counter = catalog_new_oid(cx);
    draft->sequence.restart = value;
}

static int64_t largest_of(const Type *type)
{
    return INT64_MAX >> (64 - 8 * type->length);
}

/* Leaves the value alone if the option is absent, and takes `otherwise` if it has no value or `reset` is set. */
static bool read_option(Context *cx, StatementOptions options, const char *name, bool reset, int64_t otherwise,
                        int64_t *value)
{
    const StatementOption *option = option_find(options, name);
    if (option && option->value)
        return option_int(cx, option, value);
    *value = option || reset ? otherwise : *value;
    return true;
}

static bool require_between(Context *cx, const char *what, int64_t value, int64_t minimum, int64_t maximum)
{
    return (value >= minimum && value <= maximum) ||
           fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "%s (%" PRId64 ") must be between %" PRId64 " and %" PRId64, what,
                value, minimum, maximum);
}

static bool set_bounds(Context *cx, CatalogEntry *draft, StatementOptions options, bool is_new)
{
    __auto_type sequence = &draft->sequence;
    const StatementOption *as = option_find(options, "as");
    int64_t old_largest = largest_of(sequence->type);
    sequence->type = as ? type_by_name(as->value) : sequence->type;
    if (!type_is_integer(sequence->type))
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "sequence type must be smallint, integer, or bigint");
    if (!read_option(cx, options, "increment", false, 1, &sequence->increment))
        return false;
    if (sequence->increment == 0)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "INCREMENT must not be zero");
    int64_t largest = largest_of(sequence->type), smallest = -largest - 1;
    sequence->maximum = as && sequence->maximum == old_largest ? largest : sequence->maximum;
    sequence->minimum = as && sequence->minimum == -old_largest - 1 ? smallest : sequence->minimum;
    bool rises = sequence->increment > 0;
    return read_option(cx, options, "maxvalue", is_new, rises ? largest : -1, &sequence->maximum) &&
           read_option(cx, options, "minvalue", is_new, rises ? 1 : smallest, &sequence->minimum) &&
           require_between(cx, "MAXVALUE", sequence->maximum, smallest + 1, largest) &&
           require_between(cx, "MINVALUE", sequence->minimum, smallest, sequence->maximum - 1) &&
           read_option(cx, options, "start", is_new, rises ? sequence->minimum : sequence->maximum, &sequence->start) &&
           require_between(cx, "START value", sequence->start, sequence->minimum, sequence->maximum);
}

static bool set_owner(Context *cx, CatalogEntry *draft, StringList name)
{
    if (draft->dependencies.count > 0 && draft->dependencies.items[0].kind == DEPENDENCY_INTERNAL)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot change ownership of identity sequence");
    draft->dependencies.count = 0;
    if (name.count < 2)
        return name.count == 0 || strcmp(name.items[0], "none") == 0 ||
               fail(cx, SQLSTATE_SYNTAX_ERROR, "invalid OWNED BY option");
    const CatalogEntry *table = relation_named(
        cx, (QualifiedName){.schema = name.count > 2 ? name.items[name.count - 3] : NULL, name.items[name.count - 2]});
    int column =
        table && privileges_require_owner(cx, table) ? column_require(cx, table, name.items[name.count - 1]) : -1;
    if (column < 0)
        return false;
    if (table->parent != draft->parent)
        return fail(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "sequence must be in same schema as table it is linked to");
    entry_depend(cx, draft, (Dependency){table->oid, table->columns.items[column].number, DEPENDENCY_AUTOMATIC});
    return true;
}

bool sequence_configure(Context *cx, CatalogEntry *draft, StatementOptions options, bool is_new)
{
    __auto_type sequence = &draft->sequence;
    const StatementOption *cycle = option_find(options, "cycle"), *owner = option_find(options, "owned_by");
    int64_t next = is_new ? 0 : counter_get(cx, (CounterRules[]){sequence_rules(draft)}).value;
    if (!set_bounds(cx, draft, options, is_new) || !read_option(cx, options, "cache", false, 1, &sequence->cache) ||
        !require_between(cx, "CACHE", sequence->cache, 1, INT64_MAX) ||
        (cycle && !option_bool(cx, cycle, &sequence->cycle)) ||
        !read_option(cx, options, "restart", is_new, sequence->start, &next) ||
        !require_between(cx, "RESTART value", next, sequence->minimum, sequence->maximum))
        return false;
    if (is_new || option_find(options, "restart"))
        sequence_restart(cx, draft, next);
    else
        counter_forget_mark(cx, sequence->counter);
    return !owner || set_owner(cx, draft, owner->list);
}

bool command_create_sequence(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    CatalogName name = catalog_name(statement->sequence.name);
    const CatalogEntry *schema = catalog_creation_schema(cx, &name, statement->sequence.temporary);
    if (!schema || relation_may_be_skipped(cx, statement, schema, name.name))
        return schema != NULL;
    CatalogEntry *draft = sequence_draft(cx, schema, name.name, &type_int8);
    return sequence_configure(cx, draft, statement->sequence.options, true) && catalog_put(cx, draft);
}
