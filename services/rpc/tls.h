// A server's certificate.
#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>
#include <grpcpp/security/server_credentials.h>

namespace umwelt {

// TLS from two PEM files, or plain text if neither is named. An error names the file at fault.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> LoadCredentials(
    const std::string& cert_file, const std::string& key_file);

}  // namespace umwelt
