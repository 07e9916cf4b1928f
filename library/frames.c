/* Making frames, each from those before it. */
#include "library/frames.h"
#include "engine/parser/parser.h"

typedef struct Step Step;
typedef bool (*Transformation)(Context *cx, const Step *step, catalpa_frame *draft);

struct Step {
    catalpa_session *owner;
    Transformation apply;
    const catalpa_frame *input, *other;
    catalpa_columns columns, aggregates;
    const char *text;
    int64_t number;
    catalpa_frame *made;
};

static const char *kept(catalpa_session *owner, const char *text)
{
    return text ? arena_string(&owner->built, text) : NULL;
}

/* Analysis takes a statement's shape without running it. NULL after an error. */
static const ResultShape *analyze(Context *cx, catalpa_session *owner, const char *sql)
{
    Prepared *prepared =
        session_prepare(owner->session, "", text_of(sql), NULL, 0) ? session_find_prepared(owner->session, "") : NULL;
    if (prepared && session_sync(owner->session))
        return prepared_shape(prepared);
    fail_as_session(cx, owner);
    return NULL;
}

static catalpa_frame *frame_keep(Context *cx, catalpa_frame draft)
{
    catalpa_session *owner = draft.owner;
    if (draft.last != CLAUSE_CLOSED)
        draft.sql = format(cx, "SELECT %s FROM %s%s%s%s", draft.select ? draft.select : "*", draft.from,
                           draft.where ? " WHERE " : "", draft.where ? draft.where : "", draft.tail ? draft.tail : "");
    const ResultShape *shape = analyze(cx, owner, draft.sql);
    if (!shape)
        return NULL;
    Context keeping = context_fork(cx, &owner->built);
    return MAKE(keeping.arena, catalpa_frame, owner, draft.last, kept(owner, draft.from), kept(owner, draft.where),
                kept(owner, draft.select), kept(owner, draft.tail), kept(owner, draft.sql),
                schema_of_shape(&keeping, shape), kept(owner, draft.name));
}

static bool take_step(Context *cx, void *argument)
{
    Step *step = argument;
    catalpa_frame draft = {step->owner};
    return step->apply(cx, step, &draft) && (step->made = frame_keep(cx, draft));
}

static catalpa_frame *derive(Step step)
{
    step.owner = step.input ? step.input->owner : step.owner;
    return library_call(step.owner, take_step, &step) ? step.made : NULL;
}

static const char *as_subquery(Context *cx, const catalpa_frame *frame)
{
    return format(cx, "(%s)%s%s", frame->sql, frame->name ? " AS " : "", frame->name ? frame->name : "");
}

/* The frame with no clause after `latest`. */
static catalpa_frame open_at(Context *cx, const catalpa_frame *frame, Clause latest)
{
    if (frame->last <= latest)
        return *frame;
    return (catalpa_frame){frame->owner, CLAUSE_FROM, as_subquery(cx, frame), .name = frame->name};
}

static bool from_sql(Context *cx, const Step *step, catalpa_frame *draft)
{
    StatementList statements;
    if (!check_text(cx, step->text) || !parse_script(cx, text_of(step->text), &statements))
        return false;
    if (statements.count != 1)
        return error_set(cx, SQLSTATE_SYNTAX_ERROR, .message = "a frame is one statement",
                         .hint = "Use catalpa_execute().");
    draft->last = CLAUSE_CLOSED;
    draft->sql = text_string(cx->arena, statements.items[0]->source);
    const Statement *statement = statements.items[0];
    if (statement->kind == STATEMENT_QUERY && !plan_is_unresolved_write(statement->query))
        return true;
    const ResultShape *shape = analyze(cx, step->owner, draft->sql);
    if (!shape || shape->has_rows)
        return shape != NULL;
    const char *command = draft->sql;
    draft->sql = "SELECT WHERE false";
    return run_sql(cx, step->owner, command, NULL);
}

catalpa_frame *catalpa_sql(catalpa_session *session, const char *sql)
{
    return derive((Step){session, from_sql, .text = sql});
}

/* A table's name is spelled as a column's is. */
static bool from_table(Context *cx, const Step *step, catalpa_frame *draft)
{
    const Expr *name = check_text(cx, step->text) ? parse_expression(cx, text_of(step->text)) : NULL;
    if (!name || !expr_is_unresolved(name, UNRESOLVED_COLUMN))
        return name && fail(cx, SQLSTATE_INVALID_NAME, "\"%s\" is not a table's name", step->text);
    FOR_EACH (part, name->unresolved->parts) {
        draft->name = quoted_name(cx, part.text);
        draft->from = draft->from ? format(cx, "%s.%s", draft->from, draft->name) : draft->name;
    }
    return true;
}

catalpa_frame *catalpa_table(catalpa_session *session, const char *name)
{
    return derive((Step){session, from_table, .text = name});
}

static bool add_select(Context *cx, const Step *step, catalpa_frame *draft)
{
    const char *list = step->text ? step->text : columns_sql(cx, step->columns, LIST_NAMED);
    *draft = open_at(cx, step->input, CLAUSE_WHERE);
    draft->last = CLAUSE_SELECT;
    draft->select = list;
    return list != NULL;
}

catalpa_frame *catalpa_select(catalpa_frame *frame, catalpa_columns columns)
{
    return derive((Step){NULL, add_select, frame, .columns = columns});
}

catalpa_frame *catalpa_distinct(catalpa_frame *frame)
{
    return derive((Step){NULL, add_select, frame, .text = "DISTINCT *"});
}

static catalpa_frame filtered(Context *cx, const catalpa_frame *frame, const char *condition)
{
    catalpa_frame draft = open_at(cx, frame, CLAUSE_WHERE);
    draft.last = CLAUSE_WHERE;
    draft.where = draft.where ? format(cx, "%s AND %s", draft.where, condition) : condition;
    return draft;
}

static bool add_filter(Context *cx, const Step *step, catalpa_frame *draft)
{
    const char *condition = columns_sql(cx, step->columns, LIST_VALUES);
    if (condition)
        *draft = filtered(cx, step->input, condition);
    return condition != NULL;
}

catalpa_frame *catalpa_filter(catalpa_frame *frame, catalpa_column *condition)
{
    return derive((Step){NULL, add_filter, frame, .columns = CATALPA_COLUMNS(condition)});
}

static const char *join_side(Context *cx, const catalpa_frame *frame)
{
    return open_at(cx, frame, CLAUSE_FROM).from;
}

static bool add_join(Context *cx, const Step *step, catalpa_frame *draft)
{
    static const char *const kinds[] = {"INNER", "LEFT", "RIGHT", "FULL"};
    const char *condition = columns_sql(cx, step->columns, LIST_VALUES);
    if (!condition || !step->other)
        return false;
    if (step->number < CATALPA_INNER || step->number > CATALPA_ANTI)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "%d is not a catalpa_join_kind", (int)step->number);
    const char *right = join_side(cx, step->other);
    if (step->number >= CATALPA_SEMI)
        *draft = filtered(cx, step->input,
                          format(cx, "%sEXISTS (SELECT FROM %s WHERE %s)", step->number == CATALPA_ANTI ? "NOT " : "",
                                 right, condition));
    else
        draft->from =
            format(cx, "(%s %s JOIN %s ON %s)", join_side(cx, step->input), kinds[step->number], right, condition);
    return true;
}

catalpa_frame *catalpa_join(catalpa_frame *left, catalpa_frame *right, catalpa_join_kind kind,
                            catalpa_column *condition)
{
    return derive((Step){NULL, add_join, left, right, CATALPA_COLUMNS(condition), .number = kind});
}

static bool add_aggregate(Context *cx, const Step *step, catalpa_frame *draft)
{
    const char *keys = columns_sql(cx, step->columns, LIST_NAMED),
               *calls = keys ? columns_sql(cx, step->aggregates, LIST_NAMED) : NULL;
    if (!calls)
        return false;
    Buffer group = {cx->arena};
    buffer_add_string(&group, *keys ? " GROUP BY 1" : " GROUP BY ()");
    for (size_t i = 1; i < step->columns.count; i++)
        buffer_printf(&group, ", %zu", i + 1);
    *draft = open_at(cx, step->input, CLAUSE_WHERE);
    draft->last = CLAUSE_SELECT;
    draft->select = format(cx, "%s%s%s", keys, *keys && *calls ? ", " : "", calls);
    draft->tail = buffer_string(&group);
    return true;
}

catalpa_frame *catalpa_aggregate(catalpa_frame *frame, catalpa_columns keys, catalpa_columns aggregates)
{
    return derive((Step){NULL, add_aggregate, frame, .columns = keys, .aggregates = aggregates});
}

static void add_to_tail(Context *cx, catalpa_frame *draft, Clause clause, const char *text)
{
    draft->last = clause;
    draft->tail = format(cx, "%s %s", draft->tail ? draft->tail : "", text);
}

/* After a select list, ORDER BY could not use its names in expressions. */
static bool add_sort(Context *cx, const Step *step, catalpa_frame *draft)
{
    const char *keys = columns_sql(cx, step->columns, LIST_SORTED);
    if (!keys)
        return false;
    *draft = open_at(cx, step->input, CLAUSE_WHERE);
    add_to_tail(cx, draft, CLAUSE_ORDER, format(cx, "ORDER BY %s", keys));
    return true;
}

catalpa_frame *catalpa_sort(catalpa_frame *frame, catalpa_columns keys)
{
    return derive((Step){NULL, add_sort, frame, .columns = keys});
}

static bool add_limit(Context *cx, const Step *step, catalpa_frame *draft)
{
    *draft = open_at(cx, step->input, CLAUSE_ORDER);
    add_to_tail(cx, draft, CLAUSE_LIMIT, format(cx, "LIMIT %lld", (long long)step->number));
    return step->number >= 0 || fail(cx, SQLSTATE_INVALID_ROW_COUNT_IN_LIMIT, "LIMIT must not be negative");
}

catalpa_frame *catalpa_limit(catalpa_frame *frame, int64_t count)
{
    return derive((Step){NULL, add_limit, frame, .number = count});
}

static bool add_union(Context *cx, const Step *step, catalpa_frame *draft)
{
    draft->last = CLAUSE_CLOSED;
    draft->sql = step->other ? format(cx, "(%s) UNION ALL (%s)", step->input->sql, step->other->sql) : NULL;
    return draft->sql != NULL;
}

catalpa_frame *catalpa_union(catalpa_frame *first, catalpa_frame *second)
{
    return derive((Step){NULL, add_union, first, second});
}

static bool add_alias(Context *cx, const Step *step, catalpa_frame *draft)
{
    draft->name = quoted_name(cx, step->text);
    draft->from = draft->name ? format(cx, "(%s) AS %s", step->input->sql, draft->name) : NULL;
    return draft->from != NULL;
}

catalpa_frame *catalpa_alias(catalpa_frame *frame, const char *name)
{
    return derive((Step){NULL, add_alias, frame, .text = name});
}

const catalpa_schema *catalpa_frame_schema(const catalpa_frame *frame)
{
    return frame ? &frame->schema : NULL;
}
