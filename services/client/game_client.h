// The calls of Game that need no stream.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <utility>

#include <absl/status/statusor.h>

#include "channel.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt {

// A server that is busy, or has had too many attempts, says when to try again.
struct LoginRetries {
  // The total time that one call may spend on retries. After that it returns the refusal.
  std::chrono::milliseconds patience = std::chrono::minutes(2);
  // Called with the refusal before each wait.
  std::function<void(const absl::Status&)> waiting;
};

// Each call blocks until it is answered, or `stop` is requested. game.proto describes them all.
class GameClient {
 public:
  explicit GameClient(std::shared_ptr<grpc::Channel> channel, std::stop_token stop = {},
                      LoginRetries retries = {})
      : channel_(std::move(channel)), stop_(std::move(stop)), retries_(std::move(retries)) {}

  absl::StatusOr<v1::DescribeResponse> Describe() const;
  absl::StatusOr<v1::RegisterResponse> Register(const v1::RegisterRequest& request) const;
  absl::StatusOr<v1::LoginResponse> Login(const v1::LoginRequest& request) const;
  absl::StatusOr<v1::SignInResponse> SignIn(const v1::SignInRequest& request) const;
  absl::StatusOr<v1::SignOutResponse> SignOut(const v1::SignOutRequest& request) const;
  absl::StatusOr<v1::ManageAccountResponse> ManageAccount(
      const v1::ManageAccountRequest& request) const;
  absl::StatusOr<v1::ExportAccountResponse> ExportAccount(
      const v1::ExportAccountRequest& request) const;
  absl::StatusOr<v1::EraseAccountResponse> EraseAccount(
      const v1::EraseAccountRequest& request) const;

 private:
  template <typename Response, typename Method, typename Request>
  absl::StatusOr<Response> Call(Method method, const Request& request) const;

  std::shared_ptr<grpc::Channel> channel_;
  std::stop_token stop_;
  LoginRetries retries_;
};

}  // namespace umwelt
