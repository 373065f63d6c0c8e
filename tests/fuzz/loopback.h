// The gateway's own Play calls, and a client for them. It does the poller's work on the caller's
// thread, since actors in virtual time can have only one.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <absl/status/status.h>

#include "services/gateway/play/play_context.h"
#include "tests/fuzz/test_world.h"

namespace umwelt::fuzz {

class Loopback {
 public:
  // Gets each frame, in protobuf's binary form.
  using Receiver = std::function<void(const std::string&)>;

  // By an in-process channel.
  static std::unique_ptr<Loopback> OverGrpc(TestWorld& test_world, GatewayOptions options,
                                            Receiver receive);
  // By a pair of sockets.
  static std::unique_ptr<Loopback> OverWebSocket(TestWorld& test_world, GatewayOptions options,
                                                 bool json, Receiver receive);
  virtual ~Loopback() = default;

  virtual bool connected() const = 0;
  virtual void Connect() = 0;
  // Returns once the gateway has read it. The actors run only if it will not read before they do.
  virtual void Send(const std::string& bytes) = 0;
  virtual void HalfClose() = 0;
  // Returns once the gateway has ended the call.
  virtual absl::StatusCode AwaitEnd() = 0;
  void Wait(Millis span);

 protected:
  Loopback(TestWorld& test_world, GatewayOptions options);

  PlayContext& context() { return context_; }
  void Await(const char* what, const std::function<bool()>& done);
  // Handles whatever is ready, or becomes so within `wait`.
  virtual void Poll(Millis wait) = 0;

 private:
  TestWorld& test_world_;
  const GatewayOptions options_;
  const TrustedProxies proxies_;
  Accounts accounts_;
  GameService service_;
  ConnectionTracker connections_;
  PlayContext context_;
};

}  // namespace umwelt::fuzz
