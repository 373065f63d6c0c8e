// A world's real actors and store, in virtual time. Each input has its own, so a finding replays.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "services/cluster/node.h"
#include "tests/fuzz/protocol_checker.h"

namespace umwelt::fuzz {

// A player whose session is on the node itself, with no gateway between.
class DirectPlayer final : public PlayerStream {
 public:
  void Type(std::string_view line);

  void Welcome(uint64_t /*next_command_id*/, std::vector<v1::Result> /*results*/) override {}
  void Deliver(Frame frame) override;
  void Notify(const v1::Notice& notice) override;
  void Close(v1::CloseReason reason, const std::string& message) override;

  std::shared_ptr<Session> session;
  ProtocolChecker checker;
};

class TestWorld final : public Meter {
 public:
  explicit TestWorld(const v1::World& content);

  // Makes an account. An empty `place` or `kind` is the usual one.
  Account CreateAccount(const std::string& name, const std::string& place,
                        const std::string& kind = "");
  DirectPlayer& Join(const Account& account);
  // Fails if a rule has thrown.
  void Wait(Millis span);
  // Waits for every result, stops the node, and audits its store.
  void Finish();

  Node& node() { return *node_; }
  Writer& writer() { return writer_; }
  uint64_t births() const { return births_; }

  void Count(Counter counter, uint64_t amount) override;

 private:
  uint64_t births_ = 0;
  bool failed_ = false;
  Writer writer_;
  std::unique_ptr<Node> node_;
  std::vector<std::shared_ptr<DirectPlayer>> players_;
};

// Runs a world that has loaded for a few seconds, while two players try whatever it has.
void PlayBriefly(const v1::World& content, uint64_t seed);

}  // namespace umwelt::fuzz
