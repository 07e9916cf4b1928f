/* Files as tables. A file relation is read-only, and describes its files as they were when it was made.
 * Its scan fails rather than read another version of them, so each statement starts with file_relation_current(). */
#pragma once
#include "engine/plan/relation.h"
#include "engine/sources/option.h"

typedef LIST(const char *) ColumnNames;

typedef struct FileTable {
    const char *format;    /* csv, json or parquet; NULL to go by the path's extension */
    SourceOptions options; /* `path` among them: a file, a folder or a glob */
    FieldList columns;     /* declared ones; with none they are inferred */
    const char *name;      /* for plans; by default the path */
    Oid oid;               /* if the catalog lists it */
    bool is_announced;     /* the user has had the notices about it, so repeat them only if it is inferred anew */
    /* Optional: the statement can reach no column but these, in any letter case. Others may then show as text. */
    const ColumnNames *mentioned;
} FileTable;

/* Checks the options, finds the files and infers what was left out, which may read them whole and send notices.
 * The relation and a copy of the definition live in cx->arena. NULL after an error. */
const Relation *file_relation_create(Context *cx, const FileTable *given);
/* The relation itself if its files are unchanged or it is no file relation; else a new one in cx->arena, whose
 * inferred columns may differ. NULL after an error. */
const Relation *file_relation_current(Context *cx, const Relation *relation);
/* Its definition, with an absolute path and the format filled in; NULL for any other kind of relation.
 * An unquoted name with no exact match finds a file relation's column in any letter case. */
const FileTable *file_relation_table(const Relation *relation);

/* Whether two names are the same but for their letter case. */
bool file_column_matches(const char *column, const char *name);

/* Whether an identifier, which SQL has cut to 63 bytes, names the column: exactly, or in any letter case. */
bool file_column_has_identifier(const char *column, const char *identifier, bool in_any_case);

/* The format that a table function reads: "csv" for read_csv. NULL for any other name. */
const char *file_function_format(const char *function);
/* The format that a file's name implies: "json" for a.jsonl.gz. NULL if it is not named like a data file. */
const char *file_name_format(const char *path);
