/* A session's messages: simple and extended queries, and COPY. */
#pragma once
#include "server/connection.h"

/* False, with the error in cx, if the connection must end. Other errors are sent from here. */
MUST_USE bool request_handle(Context *cx, Connection *connection, Message message);
/* In PHASE_RUNNING: takes the statement one step further. */
void request_continue(Connection *connection);

/* ParameterStatus for each setting that has changed; and that followed by ReadyForQuery. */
void request_report_settings(Connection *connection);
void request_ready(Connection *connection);
