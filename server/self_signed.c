#include "server/self_signed.h"
#include "engine/catalog/password.h"
#include "server/private_file.h"
#include "server/tls.h"
#include <limits.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <unistd.h>

enum { VALID_DAYS = 10 * 365 };

typedef struct Draft {
    EVP_PKEY *key;
    X509 *certificate;
    BIO *key_pem, *certificate_pem;
} Draft;

static void free_draft(void *argument)
{
    Draft *draft = argument;
    EVP_PKEY_free(draft->key);
    X509_free(draft->certificate);
    BIO_free(draft->key_pem);
    BIO_free(draft->certificate_pem);
}

static bool add_extension(X509 *certificate, int kind, const char *value)
{
    X509V3_CTX context = {0};
    X509V3_set_ctx(&context, certificate, certificate, NULL, NULL, 0);
    X509_EXTENSION *extension = X509V3_EXT_nconf_nid(NULL, &context, kind, value);
    bool added = extension && X509_add_ext(certificate, extension, -1);
    X509_EXTENSION_free(extension);
    return added;
}

static bool fill_certificate(Context *cx, X509 *certificate, EVP_PKEY *key)
{
    char host[HOST_NAME_MAX + 1] = "localhost";
    gethostname(host, HOST_NAME_MAX);
    uint64_t serial;
    random_secret(&serial, sizeof(serial));
    X509_NAME *name = X509_get_subject_name(certificate);
    return X509_set_version(certificate, X509_VERSION_3) &&
           ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial | 1) &&
           X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, NULL) && /* a client's clock may be behind */
           X509_time_adj_ex(X509_getm_notAfter(certificate), VALID_DAYS, 0, NULL) &&
           X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"localhost", -1, -1, 0) &&
           X509_set_issuer_name(certificate, name) && X509_set_pubkey(certificate, key) &&
           add_extension(certificate, NID_subject_alt_name,
                         format(cx, "DNS:localhost,DNS:%s,IP:127.0.0.1,IP:::1", host)) &&
           add_extension(certificate, NID_basic_constraints, "critical,CA:FALSE") &&
           add_extension(certificate, NID_ext_key_usage, "serverAuth") &&
           add_extension(certificate, NID_subject_key_identifier, "hash") && X509_sign(certificate, key, EVP_sha256());
}

static Text written_text(BIO *memory)
{
    char *data;
    long length = BIO_get_mem_data(memory, &data);
    return (Text){data, (size_t)length};
}

bool self_signed_ensure(Context *cx, const char *certificate_path, const char *key_path)
{
    if (access(certificate_path, F_OK) == 0 && access(key_path, F_OK) == 0)
        return true;
    Draft *draft = NEW(cx->arena, Draft);
    arena_defer(cx->arena, free_draft, draft);
    *draft = (Draft){EVP_EC_gen("P-256"), X509_new(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem())};
    if (!draft->key || !draft->certificate || !draft->key_pem || !draft->certificate_pem ||
        !fill_certificate(cx, draft->certificate, draft->key) ||
        !PEM_write_bio_PrivateKey(draft->key_pem, draft->key, NULL, NULL, 0, NULL, NULL) ||
        !PEM_write_bio_X509(draft->certificate_pem, draft->certificate))
        return tls_fail(cx, "make a certificate");
    return private_file_write(cx, key_path, written_text(draft->key_pem)) &&
           private_file_write(cx, certificate_path, written_text(draft->certificate_pem));
}
