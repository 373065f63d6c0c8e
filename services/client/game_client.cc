#include "services/client/game_client.h"

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <random>

#include <absl/strings/numbers.h>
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

}  // namespace

template <typename Response, typename Method, typename Request>
absl::StatusOr<Response> GameClient::Call(Method method, const Request& request) const {
  if (!HasOnlyUtf8(request)) {
    return absl::InvalidArgumentError("names, passwords and other text must be UTF-8");
  }
  using std::chrono::steady_clock;
  for (const steady_clock::time_point give_up_at = steady_clock::now() + retries_.patience;;) {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + kLoginTimeout);
    const std::stop_callback cancel(stop_, [&] { context.TryCancel(); });
    Response response;
    const grpc::Status status = (v1::Game::Stub(channel_).*method)(&context, request, &response);
    if (status.ok()) return response;
    if (status.error_code() == grpc::UNIMPLEMENTED) {
      return absl::UnimplementedError(
          "that address is not the players' port of an Umwelt server, or the server is too old");
    }
    const std::optional<std::chrono::milliseconds> delay = RetryDelay(context);
    if (!delay || steady_clock::now() + *delay > give_up_at) return FromGrpc(status);
    if (retries_.waiting) retries_.waiting(FromGrpc(status));
    SleepUnlessStopped(*delay, stop_);
    if (stop_.stop_requested()) return absl::CancelledError("stopped while waiting to log in");
  }
}

absl::StatusOr<v1::DescribeResponse> GameClient::Describe() const {
  return Call<v1::DescribeResponse>(&v1::Game::Stub::Describe, v1::DescribeRequest());
}

absl::StatusOr<v1::RegisterResponse> GameClient::Register(
    const v1::RegisterRequest& request) const {
  return Call<v1::RegisterResponse>(&v1::Game::Stub::Register, request);
}

absl::StatusOr<v1::LoginResponse> GameClient::Login(const v1::LoginRequest& request) const {
  return Call<v1::LoginResponse>(&v1::Game::Stub::Login, request);
}

absl::StatusOr<v1::SignInResponse> GameClient::SignIn(const v1::SignInRequest& request) const {
  return Call<v1::SignInResponse>(&v1::Game::Stub::SignIn, request);
}

absl::StatusOr<v1::SignOutResponse> GameClient::SignOut(const v1::SignOutRequest& request) const {
  return Call<v1::SignOutResponse>(&v1::Game::Stub::SignOut, request);
}

absl::StatusOr<v1::ManageAccountResponse> GameClient::ManageAccount(
    const v1::ManageAccountRequest& request) const {
  return Call<v1::ManageAccountResponse>(&v1::Game::Stub::ManageAccount, request);
}

absl::StatusOr<v1::ExportAccountResponse> GameClient::ExportAccount(
    const v1::ExportAccountRequest& request) const {
  return Call<v1::ExportAccountResponse>(&v1::Game::Stub::ExportAccount, request);
}

absl::StatusOr<v1::EraseAccountResponse> GameClient::EraseAccount(
    const v1::EraseAccountRequest& request) const {
  return Call<v1::EraseAccountResponse>(&v1::Game::Stub::EraseAccount, request);
}

}  // namespace umwelt
