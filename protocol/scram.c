#include "protocol/scram.h"
#include <openssl/crypto.h>

#define PLAIN_MECHANISM "SCRAM-SHA-256"
#define BOUND_MECHANISM "SCRAM-SHA-256-PLUS"

enum { NONCE_SIZE = 18 };

Text scram_mechanisms(const Scram *scram)
{
    if (scram->certificate_hash.length)
        return TEXT(BOUND_MECHANISM "\0" PLAIN_MECHANISM "\0\0");
    return TEXT(PLAIN_MECHANISM "\0\0");
}

static void *malformed(Context *cx, const char *detail)
{
    error_set(cx, SQLSTATE_PROTOCOL_VIOLATION, .message = "malformed SCRAM message", .detail = detail);
    return NULL;
}

/* A copy that strsep() may cut up; NULL if the message is not printable text. */
static char *editable(Context *cx, Text message)
{
    if (message.length == 0 || memchr(message.data, '\0', message.length))
        return NULL;
    return text_string(cx->arena, message);
}

/* The value of the next attribute, if it has this name. */
static const char *take_attribute(char **rest, char name)
{
    const char *attribute = strsep(rest, ",");
    return attribute && attribute[0] == name && attribute[1] == '=' ? attribute + 2 : NULL;
}

static bool check_binding_flag(Context *cx, const Scram *scram, bool bound, const char *flag)
{
    if (bound ? strcmp(flag, "p=tls-server-end-point") != 0 : strcmp(flag, "n") != 0 && strcmp(flag, "y") != 0)
        return malformed(cx, "The channel-binding flag does not fit the chosen mechanism.");
    /* "y" says that the client saw no offer of binding, so someone in between has removed ours. */
    if (strcmp(flag, "y") == 0 && scram->certificate_hash.length)
        return fail(cx, SQLSTATE_INVALID_AUTHORIZATION_SPECIFICATION, "SCRAM channel binding negotiation error");
    return true;
}

const char *scram_challenge(Context *cx, Scram *scram, Text mechanism, Text client_first)
{
    bool bound = scram->certificate_hash.length && text_equal(mechanism, TEXT(BOUND_MECHANISM));
    if (!bound && !text_equal(mechanism, TEXT(PLAIN_MECHANISM)))
        return fail_null(cx, SQLSTATE_PROTOCOL_VIOLATION, "client selected an invalid SASL authentication mechanism");
    char *rest = editable(cx, client_first);
    const char *flag = strsep(&rest, ","), *identity = strsep(&rest, ",");
    if (!rest)
        return malformed(cx, "The header is incomplete.");
    if (!check_binding_flag(cx, scram, bound, flag))
        return NULL;
    if (*identity)
        return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "SCRAM authorization identities are not supported");
    scram->transcript = (Buffer){cx->arena};
    buffer_add_string(&scram->transcript, rest);

    const char *user = take_attribute(&rest, 'n'); /* unused: the start-up message names the user */
    const char *client_nonce = take_attribute(&rest, 'r');
    if (!user || !client_nonce || !*client_nonce)
        return malformed(cx, "Expected a user name and a nonce.");

    Buffer binding = {cx->arena};
    buffer_printf(&binding, "%s,,", flag);
    if (bound)
        buffer_add_text(&binding, scram->certificate_hash);
    scram->binding = scram_encode(cx->arena, binding.data, binding.length);
    char server_nonce[NONCE_SIZE];
    random_secret(server_nonce, sizeof(server_nonce));
    scram->nonce = format(cx, "%s%s", client_nonce, scram_encode(cx->arena, server_nonce, sizeof(server_nonce)));

    const Verifier *verifier = &scram->verifier;
    const char *salt = scram_encode(cx->arena, verifier->salt.data, verifier->salt.length);
    const char *challenge = format(cx, "r=%s,s=%s,i=%d", scram->nonce, salt, verifier->iterations);
    buffer_printf(&scram->transcript, ",%s", challenge);
    return challenge;
}

static bool proves_password(const Scram *scram, const ScramKey *proof)
{
    ScramKey client_key = scram_sign(&scram->verifier.stored_key, buffer_text(&scram->transcript));
    for (size_t i = 0; i < SCRAM_KEY_SIZE; i++)
        client_key.bytes[i] ^= proof->bytes[i];
    ScramKey stored_key = scram_hash(&client_key);
    return CRYPTO_memcmp(stored_key.bytes, scram->verifier.stored_key.bytes, SCRAM_KEY_SIZE) == 0;
}

const char *scram_conclude(Context *cx, Scram *scram, Text client_final)
{
    char *rest = editable(cx, client_final);
    char *last = rest ? strrchr(rest, ',') : NULL;
    if (!last)
        return malformed(cx, "The proof is missing.");
    *last++ = '\0';
    buffer_printf(&scram->transcript, ",%s", rest);

    const char *binding = take_attribute(&rest, 'c'), *nonce = take_attribute(&rest, 'r');
    const char *encoded_proof = take_attribute(&last, 'p');
    ScramKey proof;
    if (!binding || !nonce || !encoded_proof || !scram_decode_key(cx->arena, text_of(encoded_proof), &proof))
        return malformed(cx, "Expected the channel binding, the nonce and a proof.");
    if (strcmp(binding, scram->binding) != 0)
        return fail_null(cx, SQLSTATE_INVALID_AUTHORIZATION_SPECIFICATION, "SCRAM channel binding check failed");
    if (strcmp(nonce, scram->nonce) != 0)
        return malformed(cx, "The nonce does not match.");
    if (!proves_password(scram, &proof))
        return fail_null(cx, SQLSTATE_INVALID_PASSWORD, "password authentication failed for user \"%s\"", scram->user);
    ScramKey signature = scram_sign(&scram->verifier.server_key, buffer_text(&scram->transcript));
    return format(cx, "v=%s", scram_encode(cx->arena, signature.bytes, SCRAM_KEY_SIZE));
}
