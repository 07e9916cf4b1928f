#include "engine/parser/build.h"

const Statement *finish_statement(Parser *parser, Statement *statement, Span span)
{
    statement->source = span_text(parser, span);
    statement->parameter_count = parser->highest_parameter;
    return statement;
}

const Statement *finish_outer_statement(Parser *parser, Statement *statement, Span span)
{
    reject_stray_into(parser);
    finish_statement(parser, statement, span);
    parser->highest_parameter = 0;
    return statement;
}

Statement *created(Parser *parser, Statement *statement, CreateFlags flags, Span span)
{
    CreateFlags allowed = 0;
    switch (statement->kind) {
    case STATEMENT_CREATE_TABLE:
    case STATEMENT_CREATE_VIEW:
        allowed = CREATE_OR_REPLACE | CREATE_TEMPORARY;
        statement->relation.temporary = flags & CREATE_TEMPORARY;
        break;
    case STATEMENT_CREATE_SEQUENCE:
        allowed = CREATE_TEMPORARY | CREATE_UNLOGGED;
        statement->sequence.temporary = flags & CREATE_TEMPORARY;
        break;
    case STATEMENT_CREATE_FUNCTION:
        allowed = CREATE_OR_REPLACE;
        break;
    default:
        break;
    }
    if (flags & ~allowed)
        parser_fail_near(parser, "syntax error", span);
    statement->or_replace = flags & CREATE_OR_REPLACE;
    return statement;
}

Statement *finish_copy(Parser *parser, Statement *statement, bool is_from, const char *path, StatementOptions options,
                       const Expr *where, Span direction_span)
{
    CopyStatement *copy = &statement->copy;
    if (is_from && copy->query)
        parser_fail_near(parser, "syntax error", direction_span);
    if (where && !is_from)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, where->position, "WHERE clause not allowed with COPY TO");
    copy->is_from = is_from;
    copy->path = path;
    copy->where = where;
    for (size_t i = 0; i < options.count; i++)
        PUSH(copy->options, options.items[i]);
    return statement;
}

Statement *build_schema(Parser *parser, bool if_not_exists, const char *name, RoleName owner)
{
    return NODE(Statement, STATEMENT_CREATE_SCHEMA, .if_not_exists = if_not_exists, .schema = {name, owner});
}

Statement *attach_result_table(Parser *parser, Statement *function, TypedColumnList columns)
{
    for (size_t i = 0; i < columns.count; i++)
        PUSH(function->function.parameters,
             (FunctionParameter){PARAMETER_TABLE, columns.items[i].name.text, columns.items[i].type});
    function->function.returns_set = true;
    return function;
}

Statement *finish_function(Parser *parser, Statement *statement, const char *script, Span span)
{
    CreateFunction *function = &statement->function;
    if (!script == !function->body)
        parser_fail(parser, SQLSTATE_INVALID_FUNCTION_DEFINITION, 0, "%s function body specified",
                    script ? "duplicate" : "no");
    if (script) {
        function->body = script;
        function->standard_body = span_text(parser, span);
    }
    parser->highest_parameter = 0;
    return statement;
}

const char *joined_script(Parser *parser, StringList statements)
{
    Buffer script = {parser->cx->arena};
    for (size_t i = 0; i < statements.count; i++)
        buffer_printf(&script, "%s;\n", statements.items[i]);
    return buffer_string(&script);
}

TargetList build_targets(Parser *parser, TargetKind kind, QualifiedNameList names)
{
    TargetList targets = {0};
    for (size_t i = 0; i < names.count; i++) {
        QualifiedName name = names.items[i];
        if (name.schema && (kind == TARGET_SCHEMA || kind == TARGET_DATABASE))
            parser_fail(parser, SQLSTATE_SYNTAX_ERROR, name.position, "syntax error at or near \".\"");
        PUSH(targets, (Target){kind, name});
    }
    return targets;
}

static Target role_target(Parser *parser, RoleName role, Span span)
{
    if (role.kind != ROLE_NAME_GIVEN)
        parser_fail(parser, SQLSTATE_RESERVED_NAME, span.position, "a special role specifier cannot be used here");
    return (Target){TARGET_ROLE, plain_name(role.name, span)};
}

TargetList build_role_targets(Parser *parser, RoleNameList roles, Span span)
{
    TargetList targets = {0};
    for (size_t i = 0; i < roles.count; i++)
        PUSH(targets, role_target(parser, roles.items[i], span));
    return targets;
}

Target *build_signature(Parser *parser, QualifiedName name, FunctionParameters parameters)
{
    Target *target = NODE(Target, TARGET_FUNCTION, name, .has_arguments = true);
    for (size_t i = 0; i < parameters.count; i++)
        if (parameters.items[i].mode != PARAMETER_OUT)
            PUSH(target->arguments, parameters.items[i].type);
    return target;
}

Target *build_column_target(Parser *parser, IdentifierList parts)
{
    const Identifier *column = &parts.items[parts.count - 1];
    if (parts.count > 1)
        parts.count--;
    else
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, column->position, "column name must be qualified");
    return NODE(Target, TARGET_COLUMN, build_name(parser, parts), column->text);
}

Statement *build_alter(Parser *parser, const Target *target, bool if_exists, AlterActions actions)
{
    return NODE(Statement, STATEMENT_ALTER, .if_exists = if_exists, .alter = {*target, actions});
}

Statement *build_drop(Parser *parser, TargetList targets, bool if_exists, bool cascade)
{
    return NODE(Statement, STATEMENT_DROP, .if_exists = if_exists, .cascade = cascade, .targets = targets);
}

static bool is_among(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return true;
    return false;
}

const char *check_lock_mode(Parser *parser, const char *mode, Span span)
{
    static const char *const modes[] = {
        "access share", "row share",           "row exclusive", "share update exclusive",
        "share",        "share row exclusive", "exclusive",     "access exclusive",
    };
    if (!is_among(mode, modes, COUNT_OF(modes)))
        parser_fail_near(parser, "syntax error", span);
    return mode;
}

SetStatement *build_setting(Parser *parser, const char *name, const char *value)
{
    SetStatement *setting = NODE(SetStatement, name);
    if (value)
        PUSH(setting->values, value);
    return setting;
}

StringList setting_words(Parser *parser, const SetStatement *setting)
{
    StringList words = {0};
    PUSH(words, setting->name);
    for (size_t i = 0; i < setting->values.count; i++)
        PUSH(words, setting->values.items[i]);
    return words;
}

Statement *build_show(Parser *parser, const char *name)
{
    if (name && strcmp(name, "tables") == 0)
        return NODE(Statement, STATEMENT_SHOW_TABLES);
    return NODE(Statement, STATEMENT_SHOW, .set.name = name);
}

Statement *build_prepare(Parser *parser, Identifier name, TypeNameList types, Statement *statement, Span span)
{
    finish_statement(parser, statement, span);
    parser->highest_parameter = 0;
    return NODE(Statement, STATEMENT_PREPARE, .prepare = {name.text, types, statement});
}

Statement *build_fetch(Parser *parser, int direction, int64_t count)
{
    return NODE(Statement, STATEMENT_FETCH, .fetch = {.direction = direction, .count = count});
}

Statement *build_role(Parser *parser, bool may_log_in, RoleName role, StatementOptions options, Span span)
{
    role_target(parser, role, span);
    for (size_t i = 0; i < options.count; i++)
        may_log_in &= strcmp(options.items[i].name, "login") != 0;
    if (may_log_in)
        PUSH(options, (StatementOption){"login", "true"});
    return NODE(Statement, STATEMENT_CREATE_ROLE, .role = {role, options});
}

Statement *build_role_rename(Parser *parser, RoleName role, Identifier new_name, Span span)
{
    Target target = role_target(parser, role, span);
    AlterActions actions = {0};
    PUSH(actions, NODE(AlterAction, ALTER_RENAME, .new_name = new_name.text));
    return build_alter(parser, &target, false, actions);
}

StatementOption *build_role_flag(Parser *parser, Identifier word, Span span)
{
    static const char *const flags[] = {"superuser", "createdb",    "createrole", "inherit",
                                        "login",     "replication", "bypassrls"};
    bool is_off = strncmp(word.text, "no", 2) == 0;
    const char *flag = word.text + (is_off ? 2 : 0);
    if (!is_among(flag, flags, COUNT_OF(flags)))
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position, "unrecognized role option \"%s\"", word.text);
    return NODE(StatementOption, flag, is_off ? "false" : "true", .position = span.position);
}

Statement *build_grant(Parser *parser, TargetKind kind, TargetList targets)
{
    return NODE(Statement, STATEMENT_GRANT, .grant = {.kind = kind, .targets = targets});
}

Statement *finish_grant(Statement *statement, bool revoke, PrivilegeClauses privileges, RoleNameList grantees,
                        bool grant_option, bool cascade)
{
    statement->cascade = cascade;
    statement->grant.revoke = revoke;
    statement->grant.privileges = privileges;
    statement->grant.grantees = grantees;
    statement->grant.grant_option = grant_option;
    return statement;
}
