/* SCRAM-SHA-256 verifiers (RFC 5802, RFC 7677): what a server keeps instead of a password. */
#pragma once
#include "engine/base/context.h"

enum { SCRAM_KEY_SIZE = 32, SCRAM_SALT_SIZE = 16, SCRAM_ITERATIONS = 4096 };

typedef struct ScramKey {
    unsigned char bytes[SCRAM_KEY_SIZE];
} ScramKey;

typedef struct Verifier {
    int iterations;
    Text salt;
    ScramKey stored_key, server_key;
} Verifier;

ScramKey scram_hash(const ScramKey *key);
ScramKey scram_sign(const ScramKey *key, Text message);

/* Random bytes fit for secrets. */
void random_secret(void *bytes, size_t length);

/* With a new salt. */
Verifier verifier_make(Arena *arena, const char *password);
/* PostgreSQL's stored form, "SCRAM-SHA-256$iterations:salt$stored_key:server_key". */
const char *verifier_format(Arena *arena, const Verifier *verifier);
/* False if the text is not in that form. */
bool verifier_parse(Arena *arena, const char *text, Verifier *verifier);

/* Base 64 as SCRAM writes it: padded, on one line. Decoding is false for anything else. */
const char *scram_encode(Arena *arena, const void *bytes, size_t length);
bool scram_decode_key(Arena *arena, Text encoded, ScramKey *key);
