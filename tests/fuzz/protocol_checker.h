// Checks all that one client is sent against what docs/protocol.md promises.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "umwelt/v1/game.pb.h"

namespace umwelt::fuzz {

// Fails on text that would command a terminal, a number that is not finite, or an unknown enum.
void CheckFields(const google::protobuf::Message& message);

class ProtocolChecker {
 public:
  // The client has sent this.
  void Sent(uint64_t command_id);
  void Acknowledged(uint64_t command_id);
  v1::PlayResponse Receive(const std::string& bytes);

  uint64_t next_id() const { return next_id_; }
  bool waiting() const { return !awaited_.empty(); }
  bool Had(v1::Outcome outcome) const;
  // In the order in which they came, with those that no longer mean anything.
  const std::vector<uint64_t>& handles() const { return handles_; }

 private:
  void Perceive(const v1::Percept& percept);
  void Add(const v1::Thing& thing);
  void Match(const v1::Result& result);
  void CheckRepeat(const v1::Result& result) const;

  uint64_t next_id_ = 1;
  uint64_t acknowledged_ = 0;
  std::deque<uint64_t> awaited_;
  std::map<uint64_t, v1::Result> results_;
  std::set<uint64_t> scene_;
  std::vector<uint64_t> handles_;
};

}  // namespace umwelt::fuzz
