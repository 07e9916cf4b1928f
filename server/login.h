/* From a connection's first message to its session. */
#pragma once
#include "server/connection.h"

/* False, with the error in cx, if the connection must end. */
MUST_USE bool login_handle(Context *cx, Connection *connection, Message message);
/* Frees what a log-in in progress holds. */
void login_discard(Connection *connection);
