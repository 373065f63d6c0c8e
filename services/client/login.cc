#include "services/client/login.h"

#include <absl/strings/str_cat.h>

namespace umwelt {
namespace {

template <typename Response>
absl::StatusOr<std::string> TokenIn(const absl::StatusOr<Response>& response) {
  if (!response.ok()) return response.status();
  return response->token();
}

}  // namespace

absl::StatusOr<std::string> LogIn(const std::shared_ptr<grpc::Channel>& channel, const Login& login,
                                  const std::stop_token& stop, const LoginRetries& retries) {
  v1::LoginRequest request;
  request.set_name(login.name);
  request.set_password(login.password);
  return TokenIn(GameClient(channel, stop, retries).Login(request));
}

absl::StatusOr<std::string> LogInOrRegister(const std::shared_ptr<grpc::Channel>& channel,
                                            const Login& login,
                                            const std::function<absl::Status()>& confirm,
                                            const LoginRetries& retries) {
  absl::StatusOr<std::string> token = LogIn(channel, login, {}, retries);
  if (!absl::IsUnauthenticated(token.status())) return token;
  if (absl::Status agreed = confirm ? confirm() : absl::OkStatus(); !agreed.ok()) return agreed;

  v1::RegisterRequest request;
  request.set_name(login.name);
  request.set_password(login.password);
  request.set_kind(login.kind);
  token = TokenIn(GameClient(channel, {}, retries).Register(request));
  if (token.ok()) return token;
  if (absl::IsAlreadyExists(token.status())) {
    return absl::UnauthenticatedError(
        absl::StrCat("wrong password for ", login.name, "; if you are new, choose another name"));
  }
  return absl::Status(token.status().code(),
                      absl::StrCat("no account has that name and password, and none can be made: ",
                                   token.status().message()));
}

}  // namespace umwelt
