// libarchive reaches its cryptographic library only through these two tables of
// functions, and only once it has a passphrase. It is never given one, so empty
// tables keep that library out of a static link.
const void *const __archive_cryptor[16] = {0};
const void *const __archive_hmac[16] = {0};
