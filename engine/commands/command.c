#include "engine/commands/command.h"
#include "engine/storage/transaction.h"

void text_rows_add(Context *cx, TextRows *rows, const char *const *cells)
{
    for (size_t i = 0; i < rows->columns.count; i++)
        list_push(cx->arena, &rows->cells, cells[i]);
}

bool text_rows_finish(Context *cx, const TextRows *rows, Command *command)
{
    size_t width = rows->columns.count, count = rows->cells.count / width;
    for (size_t first = 0; first < count; first += BATCH_ROWS) {
        Batch *batch = batch_create(cx->arena, MIN(count - first, (size_t)BATCH_ROWS), width);
        Value *values = NEW_ARRAY(cx->arena, Value, batch->count);
        uint8_t *nulls = NEW_ARRAY(cx->arena, uint8_t, batch->count);
        for (size_t column = 0; column < width; column++) {
            const Type *type = rows->columns.items[column].type;
            for (size_t row = 0; row < batch->count; row++) {
                const char *cell = rows->cells.items[(first + row) * width + column];
                nulls[row] = !cell;
                if (cell && !type->input(cx, type, NO_TYPMOD, text_copy(cx->arena, text_of(cell)), &values[row]))
                    return false;
            }
            batch_set(batch, column, vector_from_values(cx->arena, type, values, nulls, batch->count));
        }
        list_push(cx->arena, &command->rows.batches, batch);
    }
    return true;
}

const StatementOption *option_find(StatementOptions options, const char *name)
{
    for (size_t i = options.count; i-- > 0;)
        if (strcmp(options.items[i].name, name) == 0)
            return &options.items[i];
    return NULL;
}

bool option_bool(Context *cx, const StatementOption *option, bool *value)
{
    Value parsed = value_int(true);
    if (option->value && !type_bool.input(cx, &type_bool, NO_TYPMOD, text_of(option->value), &parsed))
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, option->position, "%s requires a Boolean value", option->name);
    *value = parsed.integer;
    return true;
}

bool option_int(Context *cx, const StatementOption *option, int64_t *value)
{
    Value parsed;
    if (!option->value)
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, option->position, "%s requires a numeric value", option->name);
    if (!type_int8.input(cx, &type_int8, NO_TYPMOD, text_of(option->value), &parsed))
        return false;
    *value = parsed.integer;
    return true;
}

bool require_writable(Context *cx, const char *command)
{
    return !cx->transaction->read_only ||
           fail(cx, SQLSTATE_READ_ONLY_SQL_TRANSACTION, "cannot execute %s in a read-only transaction", command);
}
