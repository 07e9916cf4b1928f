/* What the server sends, apart from rows. Each function appends one whole message. */
#pragma once
#include "engine/engine.h"
#include "engine/types/charset.h"
#include "protocol/startup.h"

typedef struct Output {
    Buffer *buffer;
    const Charset *charset; /* the client's; NULL for UTF-8 */
} Output;

/* Messages that are only a type. */
typedef enum {
    REPLY_PARSE_COMPLETE = '1',
    REPLY_BIND_COMPLETE = '2',
    REPLY_CLOSE_COMPLETE = '3',
    REPLY_COPY_DONE = 'c',
    REPLY_EMPTY_QUERY = 'I',
    REPLY_NO_DATA = 'n',
    REPLY_PORTAL_SUSPENDED = 's',
} BareReply;
void reply_bare(Output out, BareReply reply);

typedef enum { AUTH_OK = 0, AUTH_SASL = 10, AUTH_SASL_CONTINUE = 11, AUTH_SASL_FINAL = 12 } AuthStep;
void reply_authentication(Output out, AuthStep step, Text data);
/* NegotiateProtocolVersion, if the client asked for something that we lack. */
void reply_negotiation(Output out, const Startup *startup);
void reply_cancel_key(Output out, int32_t process, Text secret);
void reply_setting(Output out, SettingValue setting);
void reply_ready(Output out, TransactionStatus status);

void reply_parameter_types(Output out, const Type *const *types, size_t count);
/* RowDescription, or NoData. */
void reply_shape(Output out, const ResultShape *shape);
void reply_complete(Output out, const char *tag);

void reply_copy_in(Output out, CopyShape shape);
void reply_copy_out(Output out, CopyShape shape);
/* One message for each of n rows of bytes. */
void reply_copy_data(Output out, const Vector *rows, size_t n);

/* `sql` is the text that the error's position counts in. A fatal error ends the connection. */
void reply_error(Output out, const Error *error, Text sql);
void reply_fatal(Output out, const Error *error);
void reply_notice(Output out, Severity severity, const Error *notice);
