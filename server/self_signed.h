/* The certificate that the server makes for itself. */
#pragma once
#include "engine/base/context.h"

/* Unless both files exist, writes a key and a certificate that names localhost and this host. */
MUST_USE bool self_signed_ensure(Context *cx, const char *certificate_path, const char *key_path);
