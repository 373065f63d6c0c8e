#include "services/client/login.h"

#include <chrono>

#include <absl/strings/str_cat.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include "services/client/wire.h"
#include "umwelt/v1/game.grpc.pb.h"

namespace umwelt {
namespace {

// Hashing a password is slow on purpose, and others may be in line.
constexpr std::chrono::seconds kLoginPatience{20};

template <typename Request, typename Response>
absl::StatusOr<std::string> AskForToken(const std::shared_ptr<grpc::Channel>& channel,
                                        grpc::Status (v1::Game::Stub::*call)(grpc::ClientContext*,
                                                                             const Request&,
                                                                             Response*),
                                        const Request& request, const std::stop_token& stop) {
  if (!HasOnlyUtf8(request)) {
    return absl::InvalidArgumentError("the name, the password and the kind must be UTF-8");
  }
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kLoginPatience);
  const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
  Response response;
  const grpc::Status status = (v1::Game::Stub(channel).*call)(&context, request, &response);
  if (status.error_code() == grpc::UNIMPLEMENTED) {
    return absl::UnimplementedError("that address is not the players' port of an Umwelt server");
  }
  if (!status.ok()) return FromGrpc(status);
  return response.token();
}

}  // namespace

absl::StatusOr<std::string> LogIn(const std::shared_ptr<grpc::Channel>& channel, const Login& login,
                                  const std::stop_token& stop) {
  v1::LoginRequest request;
  request.set_name(login.name);
  request.set_password(login.password);
  return AskForToken(channel, &v1::Game::Stub::Login, request, stop);
}

absl::StatusOr<std::string> LogInOrRegister(const std::shared_ptr<grpc::Channel>& channel,
                                            const Login& login,
                                            const std::function<absl::Status()>& confirm) {
  absl::StatusOr<std::string> token = LogIn(channel, login);
  if (!absl::IsUnauthenticated(token.status())) return token;
  if (absl::Status agreed = confirm ? confirm() : absl::OkStatus(); !agreed.ok()) return agreed;

  v1::RegisterRequest request;
  request.set_name(login.name);
  request.set_password(login.password);
  request.set_kind(login.kind);
  token = AskForToken(channel, &v1::Game::Stub::Register, request, {});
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
