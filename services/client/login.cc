#include "services/client/login.h"

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <random>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include "services/client/utf8_check.h"
#include "umwelt/v1/game.grpc.pb.h"

namespace umwelt {
namespace {

// Hashing a password is slow on purpose, and others may be in line.
constexpr std::chrono::seconds kLoginTimeout{20};

// The delay that the server asked for, plus up to 50% of jitter, so that clients that were refused
// together do not retry together.
std::optional<std::chrono::milliseconds> RetryDelay(const grpc::ClientContext& call) {
  const auto& trailers = call.GetServerTrailingMetadata();
  const auto trailer = trailers.find("grpc-retry-pushback-ms");
  uint32_t asked = 0;
  if (trailer == trailers.end() ||
      !absl::SimpleAtoi({trailer->second.data(), trailer->second.size()}, &asked)) {
    return std::nullopt;
  }
  std::random_device entropy;
  return std::chrono::milliseconds(asked +
                                   std::uniform_int_distribution<int64_t>(0, asked / 2)(entropy));
}

void SleepUnlessStopped(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

template <typename Request, typename Response>
absl::StatusOr<std::string> RequestToken(
    const std::shared_ptr<grpc::Channel>& channel,
    grpc::Status (v1::Game::Stub::*call)(grpc::ClientContext*, const Request&, Response*),
    const Request& request, const std::stop_token& stop, const LoginRetries& retries) {
  if (!HasOnlyUtf8(request)) {
    return absl::InvalidArgumentError("the name, the password and the kind must be UTF-8");
  }
  using std::chrono::steady_clock;
  for (const steady_clock::time_point give_up_at = steady_clock::now() + retries.patience;;) {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + kLoginTimeout);
    const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
    Response response;
    const grpc::Status status = (v1::Game::Stub(channel).*call)(&context, request, &response);
    if (status.ok()) return response.token();
    if (status.error_code() == grpc::UNIMPLEMENTED) {
      return absl::UnimplementedError("that address is not the players' port of an Umwelt server");
    }
    const std::optional<std::chrono::milliseconds> delay = RetryDelay(context);
    if (!delay || steady_clock::now() + *delay > give_up_at) return FromGrpc(status);
    if (retries.waiting) retries.waiting(FromGrpc(status));
    SleepUnlessStopped(*delay, stop);
    if (stop.stop_requested()) return absl::CancelledError("stopped while waiting to log in");
  }
}

}  // namespace

absl::StatusOr<std::string> LogIn(const std::shared_ptr<grpc::Channel>& channel, const Login& login,
                                  const std::stop_token& stop, const LoginRetries& retries) {
  v1::LoginRequest request;
  request.set_name(login.name);
  request.set_password(login.password);
  return RequestToken(channel, &v1::Game::Stub::Login, request, stop, retries);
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
  token = RequestToken(channel, &v1::Game::Stub::Register, request, {}, retries);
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
