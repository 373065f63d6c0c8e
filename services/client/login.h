// From a name and a password to a token.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include <absl/status/statusor.h>

#include "channel.h"

namespace umwelt {

struct Login {
  std::string name;
  std::string password;
  // Of a new character. Empty for the world's default.
  std::string kind;
};

// A server that is busy, or has had too many attempts, says when to try again.
struct LoginRetries {
  // The total time that one call may spend on retries. After that it returns the refusal.
  std::chrono::milliseconds patience = std::chrono::minutes(2);
  // Called with the refusal before each wait.
  std::function<void(const absl::Status&)> waiting;
};

// UNAUTHENTICATED if the name or the password is wrong.
absl::StatusOr<std::string> LogIn(const std::shared_ptr<grpc::Channel>& channel, const Login& login,
                                  const std::stop_token& stop = {},
                                  const LoginRetries& retries = {});

// If the login fails, registers the name, unless `confirm` returns an error. Only registering tells
// a new name from a wrong password.
absl::StatusOr<std::string> LogInOrRegister(const std::shared_ptr<grpc::Channel>& channel,
                                            const Login& login,
                                            const std::function<absl::Status()>& confirm = {},
                                            const LoginRetries& retries = {});

}  // namespace umwelt
