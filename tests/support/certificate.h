#pragma once

#include <openssl/pem.h>
#include <openssl/x509.h>

#include <filesystem>
#include <memory>

namespace umwelt {

// Writes STEM.crt, which is for localhost and signed by itself, and STEM.key.
inline void MakeCertificate(const std::filesystem::path& stem) {
  const std::shared_ptr<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"),
                                      EVP_PKEY_free);
  const std::shared_ptr<X509> cert(X509_new(), X509_free);
  X509_gmtime_adj(X509_getm_notBefore(cert.get()), -3600);
  X509_gmtime_adj(X509_getm_notAfter(cert.get()), 3600);
  X509_NAME* subject = X509_get_subject_name(cert.get());
  X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>("localhost"), -1, -1, 0);
  X509_set_issuer_name(cert.get(), subject);
  X509_set_pubkey(cert.get(), key.get());
  X509_sign(cert.get(), key.get(), EVP_sha256());
  const auto open = [&](const char* suffix) {
    return std::shared_ptr<BIO>(BIO_new_file((stem.string() + suffix).c_str(), "w"), BIO_free);
  };
  PEM_write_bio_X509(open(".crt").get(), cert.get());
  PEM_write_bio_PrivateKey(open(".key").get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
}

}  // namespace umwelt
