#include "services/http/tls_context.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include <boost/asio/ssl/context.hpp>
#include <fmt/format.h>

namespace umwelt {

absl::StatusOr<std::shared_ptr<TlsContext>> LoadTlsContext(const std::string& cert_file,
                                                           const std::string& key_file) {
  if (cert_file.empty() != key_file.empty()) {
    return absl::InvalidArgumentError("TLS needs both a certificate and its key");
  }
  if (cert_file.empty()) return nullptr;
  for (const std::string& file : {cert_file, key_file}) {
    if (access(file.c_str(), R_OK) == 0) continue;
    return absl::InvalidArgumentError(
        fmt::format("cannot read {}: {}", file, std::generic_category().message(errno)));
  }
  auto tls = std::make_shared<TlsContext>(TlsContext::tls_server);
  tls->set_options(TlsContext::no_tlsv1 | TlsContext::no_tlsv1_1);
  boost::system::error_code error;
  tls->use_certificate_chain_file(cert_file, error);
  if (!error) tls->use_private_key_file(key_file, TlsContext::pem, error);
  if (!error && SSL_CTX_check_private_key(tls->native_handle()) == 1) return tls;
  return absl::InvalidArgumentError(
      fmt::format("{} and {} are not a PEM certificate and its key", cert_file, key_file));
}

}  // namespace umwelt
