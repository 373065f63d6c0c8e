#include "services/rpc/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>

#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr std::streamsize kMaxPemBytes = 1 << 20;

absl::StatusOr<std::string> ReadPemFile(const char* what, const std::string& file) {
  std::string pem(kMaxPemBytes, '\0');
  std::ifstream in(file, std::ios::binary);
  in.read(pem.data(), kMaxPemBytes);
  if (!in.is_open() || in.bad()) {
    return absl::InvalidArgumentError(
        fmt::format("cannot read the TLS {} {}: {}", what, file, std::strerror(errno)));
  }
  pem.resize(in.gcount());
  return pem;
}

// Null if `read` finds nothing of its type.
template <typename Object>
std::shared_ptr<Object> ParsePem(const std::string& pem,
                                 Object* (*read)(BIO*, Object**, pem_password_cb*, void*),
                                 void (*free)(Object*)) {
  const std::shared_ptr<BIO> source(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                    BIO_free);
  // Without this, OpenSSL would ask for a passphrase on the terminal.
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  return {read(source.get(), nullptr, no_passphrase, nullptr), free};
}

}  // namespace

// gRPC would only say that the port cannot be opened, so the files are checked here first.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> LoadCredentials(
    const std::string& cert_file, const std::string& key_file) {
  if (cert_file.empty() && key_file.empty()) return grpc::InsecureServerCredentials();
  if (cert_file.empty() || key_file.empty()) {
    return absl::InvalidArgumentError("TLS needs both a certificate and its key");
  }
  const absl::StatusOr<std::string> cert_pem = ReadPemFile("certificate", cert_file);
  if (!cert_pem.ok()) return cert_pem.status();
  const absl::StatusOr<std::string> key_pem = ReadPemFile("key", key_file);
  if (!key_pem.ok()) return key_pem.status();

  const absl::Cleanup forget_errors = [] { ERR_clear_error(); };
  const auto cert = ParsePem(*cert_pem, PEM_read_bio_X509, X509_free);
  if (!cert) {
    return absl::InvalidArgumentError(
        fmt::format("{} holds no certificate in PEM format", cert_file));
  }
  const auto key = ParsePem(*key_pem, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!key) {
    return absl::InvalidArgumentError(
        fmt::format("{} holds no private key in PEM format, or it needs a passphrase", key_file));
  }
  if (X509_check_private_key(cert.get(), key.get()) != 1) {
    return absl::InvalidArgumentError(
        fmt::format("the key in {} does not belong to the certificate in {}", key_file, cert_file));
  }
  if (X509_cmp_current_time(X509_get0_notAfter(cert.get())) < 0) {
    log::Warning("certificate expired", {{"file", cert_file}});
  }
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({.private_key = *key_pem, .cert_chain = *cert_pem});
  return grpc::SslServerCredentials(options);
}

}  // namespace umwelt
