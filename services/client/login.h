// From a name and a password to a token.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include <absl/status/statusor.h>

#include "channel.h"
#include "game_client.h"

namespace umwelt {

struct Login {
  std::string name;
  std::string password;
  // Of a new character. Empty for the world's default.
  std::string kind;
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
