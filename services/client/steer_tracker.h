// The latest steer, across any number of streams.
#pragma once

#include <utility>

#include "umwelt/v1/command.pb.h"

namespace umwelt {

class SteerTracker {
 public:
  // Gives it the next number, or returns false if it only repeats the one that holds.
  bool Number(v1::Steer& steer) const {
    steer.set_number(latest_.number());
    if (holds_ && steer.SerializeAsString() == latest_.SerializeAsString()) return false;
    steer.set_number(latest_.number() + 1);
    return true;
  }

  void Set(v1::Steer steer) {
    latest_ = std::move(steer);
    holds_ = true;
    unsent_ = true;
  }

  // A command has followed it.
  void Release() { holds_ = false; }
  // A new stream begins standing.
  void BeginStream() { unsent_ |= holds_; }

  const v1::Steer& Take() {
    unsent_ = false;
    return latest_;
  }

  bool holds() const { return holds_; }
  bool unsent() const { return unsent_; }

 private:
  v1::Steer latest_;
  bool holds_ = false;
  bool unsent_ = false;
};

}  // namespace umwelt
