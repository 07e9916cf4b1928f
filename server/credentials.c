#include "server/credentials.h"
#include "engine/types/number_text.h"
#include "server/private_file.h"
#include <stdlib.h>

enum { PASSWORD_BYTES = 16 };

/* It is kept, because a made-up salt that changed with each start would give itself away. */
static bool load_secret(Context *cx, ScramKey *secret, const char *path)
{
    if (private_file_read(path, secret->bytes, SCRAM_KEY_SIZE))
        return true;
    random_secret(secret->bytes, SCRAM_KEY_SIZE);
    return private_file_write(cx, path, (Text){(const char *)secret->bytes, SCRAM_KEY_SIZE});
}

static bool make_password(Context *cx, Database *database, const char *path)
{
    char bytes[PASSWORD_BYTES];
    random_secret(bytes, sizeof(bytes));
    Buffer password = {cx->arena};
    hex_print(&password, (Text){bytes, sizeof(bytes)});
    Verifier verifier = verifier_make(cx->arena, buffer_string(&password));
    buffer_add_char(&password, '\n');
    return private_file_write(cx, path, buffer_text(&password)) &&
           database_set_verifier(cx, database, SUPERUSER_NAME, verifier_format(cx->arena, &verifier));
}

bool credentials_load(Context *cx, Credentials *credentials, Database *database, const char *data_dir)
{
    *credentials = (Credentials){0};
    if (!load_secret(cx, &credentials->secret, format(cx, "%s/login-secret", data_dir)))
        return false;
    const char *stored = database_login(cx, database, SUPERUSER_NAME).verifier;
    const char *given = getenv("CATALPA_PASSWORD");
    if (given && *given) {
        credentials->from_environment = verifier_make(cx->arena, given);
        credentials->overridden = stored ? stored : "";
        return true;
    }
    credentials->password_file = format(cx, "%s/password", data_dir);
    return stored || make_password(cx, database, credentials->password_file);
}

Verifier credentials_verifier(Context *cx, const Credentials *credentials, Database *database, const char *role)
{
    /* Made for every role, so that one that is missing takes no longer. No known value hashes to a key of zeros. */
    ScramKey salt = scram_sign(&credentials->secret, text_of(role));
    Verifier decoy = {SCRAM_ITERATIONS, text_copy(cx->arena, (Text){(const char *)salt.bytes, SCRAM_SALT_SIZE})};

    Login login = database_login(cx, database, role);
    const char *stored = login.verifier ? login.verifier : "";
    if (!login.allowed)
        return decoy;
    if (credentials->overridden && strcmp(role, SUPERUSER_NAME) == 0 && strcmp(stored, credentials->overridden) == 0)
        return credentials->from_environment;
    Verifier verifier;
    return verifier_parse(cx->arena, stored, &verifier) ? verifier : decoy;
}
