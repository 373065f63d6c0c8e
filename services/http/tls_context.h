// The certificate of a port that Asio serves.
#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming)
}

namespace umwelt {

using TlsContext = boost::asio::ssl::context;

// From two PEM files. Null, for plain text, if neither is named.
absl::StatusOr<std::shared_ptr<TlsContext>> LoadTlsContext(const std::string& cert_file,
                                                           const std::string& key_file);

}  // namespace umwelt
