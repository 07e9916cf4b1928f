/* libpq, with values in their binary form: see test_drivers.py for what this prints. */
#include <postgresql/libpq-fe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_FORMAT, BINARY_FORMAT };

static PGresult *require(PGresult *result)
{
    if (PQresultStatus(result) != PGRES_FATAL_ERROR)
        return result;
    fputs(PQresultErrorMessage(result), stderr);
    exit(EXIT_FAILURE);
}

static void print_value(PGresult *result)
{
    puts(PQgetvalue(require(result), 0, 0));
    PQclear(result);
}

static void round_trip(PGconn *db, const char *type, const char *text)
{
    char sql[100];
    snprintf(sql, sizeof(sql), "SELECT $1::%s", type);
    PGresult *fetched = require(PQexecParams(db, sql, 1, NULL, &text, NULL, NULL, BINARY_FORMAT));
    const char *bytes = PQgetvalue(fetched, 0, 0);
    Oid oid = PQftype(fetched, 0);
    int length = PQgetlength(fetched, 0, 0), format = BINARY_FORMAT;
    print_value(PQexecParams(db, "SELECT $1::text", 1, &oid, &bytes, &length, &format, TEXT_FORMAT));
    PQclear(fetched);
}

static void insert_in_pipeline(PGconn *db)
{
    PQenterPipelineMode(db);
    PQsendPrepare(db, "insert", "INSERT INTO t VALUES ($1)", 0, NULL);
    for (int n = 1; n <= 100; n++) {
        char text[10];
        snprintf(text, sizeof(text), "%d", n);
        PQsendQueryPrepared(db, "insert", 1, &(const char *){text}, NULL, NULL, TEXT_FORMAT);
    }
    PQpipelineSync(db);
    for (ExecStatusType status = PGRES_COMMAND_OK; status != PGRES_PIPELINE_SYNC;) {
        PGresult *result = PQgetResult(db);
        status = result ? PQresultStatus(require(result)) : status;
        PQclear(result);
    }
    PQexitPipelineMode(db);
}

int main(void)
{
    PGconn *db = PQconnectdb("");
    PQclear(require(PQexec(db, "CREATE TEMP TABLE t (n int)")));
    for (char line[200]; fgets(line, sizeof(line), stdin);) {
        const char *type = strtok(line, "\t");
        round_trip(db, type, strtok(NULL, "\n"));
    }
    insert_in_pipeline(db);
    PGresult *failure = PQexec(db, "SELECT 1 / 0");
    puts(PQresultErrorField(failure, PG_DIAG_SQLSTATE));
    PQclear(failure);
    print_value(PQexec(db, "SELECT sum(n) FROM t"));
    PQfinish(db);
    return EXIT_SUCCESS;
}
