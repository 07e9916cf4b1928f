#include "engine/catalog/password.h"
#include <limits.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <unicode/usprep.h>
#include <unicode/ustring.h>

#define VERIFIER_PREFIX "SCRAM-SHA-256$"

enum { MOST_NFKC_EXPANSION = 18 };

/* With their fixed algorithms, the OpenSSL calls below fail only when they cannot allocate. */
static void require_allocated(bool succeeded)
{
    if (!succeeded)
        unwind_out_of_memory(0);
}

ScramKey scram_hash(const ScramKey *key)
{
    ScramKey hash;
    require_allocated(SHA256(key->bytes, SCRAM_KEY_SIZE, hash.bytes));
    return hash;
}

ScramKey scram_sign(const ScramKey *key, Text message)
{
    ScramKey signature;
    require_allocated(HMAC(EVP_sha256(), key->bytes, SCRAM_KEY_SIZE, (const unsigned char *)message.data,
                           message.length, signature.bytes, NULL));
    return signature;
}

void random_secret(void *bytes, size_t length)
{
    require_allocated(RAND_bytes(bytes, (int)length) == 1);
}

/* SASLprep. Like PostgreSQL's clients, it leaves alone a password that the profile refuses. */
static Text normalize_password(Arena *arena, const char *password)
{
    int32_t capacity = (int32_t)strlen(password) * MOST_NFKC_EXPANSION + 1, length = 0;
    UChar *wide = NEW_ARRAY(arena, UChar, capacity), *prepared = NEW_ARRAY(arena, UChar, capacity);
    char *narrow = arena_allocate(arena, 3 * (size_t)capacity);
    UErrorCode status = U_ZERO_ERROR;
    UStringPrepProfile *profile = usprep_openByType(USPREP_RFC4013_SASLPREP, &status);
    u_strFromUTF8(wide, capacity, &length, password, -1, &status);
    length = usprep_prepare(profile, wide, length, prepared, capacity, USPREP_DEFAULT, NULL, &status);
    u_strToUTF8(narrow, 3 * capacity, &length, prepared, length, &status);
    usprep_close(profile);
    return U_SUCCESS(status) && length > 0 ? (Text){narrow, (size_t)length} : text_of(password);
}

Verifier verifier_make(Arena *arena, const char *password)
{
    char *salt_bytes = arena_allocate(arena, SCRAM_SALT_SIZE);
    random_secret(salt_bytes, SCRAM_SALT_SIZE);
    Text salt = {salt_bytes, SCRAM_SALT_SIZE};
    Text normalized = normalize_password(arena, password);
    ScramKey salted;
    require_allocated(PKCS5_PBKDF2_HMAC(normalized.data, (int)normalized.length, (const unsigned char *)salt.data,
                                        (int)salt.length, SCRAM_ITERATIONS, EVP_sha256(), SCRAM_KEY_SIZE,
                                        salted.bytes));
    ScramKey client_key = scram_sign(&salted, TEXT("Client Key"));
    return (Verifier){SCRAM_ITERATIONS, salt, scram_hash(&client_key), scram_sign(&salted, TEXT("Server Key"))};
}

const char *verifier_format(Arena *arena, const Verifier *verifier)
{
    Buffer text = {arena};
    buffer_printf(&text, VERIFIER_PREFIX "%d:%s$%s:%s", verifier->iterations,
                  scram_encode(arena, verifier->salt.data, verifier->salt.length),
                  scram_encode(arena, verifier->stored_key.bytes, SCRAM_KEY_SIZE),
                  scram_encode(arena, verifier->server_key.bytes, SCRAM_KEY_SIZE));
    return buffer_string(&text);
}

static bool scram_decode(Arena *arena, Text encoded, Text *bytes)
{
    if (encoded.length == 0 || encoded.length % 4)
        return false;
    char *decoded = arena_allocate(arena, encoded.length);
    int length = EVP_DecodeBlock((unsigned char *)decoded, (const unsigned char *)encoded.data, (int)encoded.length);
    int padding = (encoded.data[encoded.length - 1] == '=') + (encoded.data[encoded.length - 2] == '=');
    *bytes = (Text){decoded, (size_t)(length - padding)};
    return length > padding;
}

bool verifier_parse(Arena *arena, const char *text, Verifier *verifier)
{
    if (strncmp(text, VERIFIER_PREFIX, strlen(VERIFIER_PREFIX)) != 0)
        return false;
    char *rest = arena_string(arena, text + strlen(VERIFIER_PREFIX));
    const char *iterations = strsep(&rest, ":"), *salt = strsep(&rest, "$"), *stored_key = strsep(&rest, ":");
    if (!rest)
        return false;
    char *end;
    long count = strtol(iterations, &end, 10);
    verifier->iterations = (int)count;
    return !*end && count > 0 && count <= INT_MAX && scram_decode(arena, text_of(salt), &verifier->salt) &&
           scram_decode_key(arena, text_of(stored_key), &verifier->stored_key) &&
           scram_decode_key(arena, text_of(rest), &verifier->server_key);
}

const char *scram_encode(Arena *arena, const void *bytes, size_t length)
{
    char *encoded = arena_allocate(arena, divide_up(length, 3) * 4 + 1);
    EVP_EncodeBlock((unsigned char *)encoded, bytes, (int)length);
    return encoded;
}

bool scram_decode_key(Arena *arena, Text encoded, ScramKey *key)
{
    Text bytes;
    if (!scram_decode(arena, encoded, &bytes) || bytes.length != SCRAM_KEY_SIZE)
        return false;
    memcpy(key->bytes, bytes.data, SCRAM_KEY_SIZE);
    return true;
}
