// A creature's brain: two minds, each an ordered list of feedback loops.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/perception/scene.h"
#include "actors/rules/random.h"
#include "actors/rules/value.h"
#include "umwelt/v1/command.pb.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// All that a brain is given for one cycle.
struct Awareness {
  std::shared_ptr<const Scene> scene;
  // Since the last cycle.
  std::vector<EventPtr> events;
  std::vector<Sensation> noticed;
};

// One hemisphere's memories, by dotted path.
class Memory {
 public:
  const Value* Find(std::string_view path) const;
  std::optional<double> Number(std::string_view path) const;
  void Set(std::string_view path, const Value& value);

  // Makes the memory at `path`, and all beneath it, the same as another's.
  void CopyFrom(const Memory& other, std::string_view path);

  const std::map<std::string, Value, std::less<>>& all() const { return values_; }
  // Rises with every change.
  uint64_t version() const { return version_; }

 private:
  std::map<std::string, Value, std::less<>> values_;
  uint64_t version_ = 0;
};

struct Decision {
  std::string title;
  double weight = 0;
  // Absent to do nothing.
  std::optional<v1::Order> order;
};

// What a loop works with.
struct Cycle {
  const Awareness& awareness;
  Time now;
  Random& random;
  Memory& memory;
  std::vector<Decision>& proposals;
  Memory& other_side;

  void Sync(std::string_view path) const { other_side.CopyFrom(memory, path); }
};

using Loop = std::function<void(const Cycle&)>;

enum class Side { kLeft, kRight };

class Brain {
 public:
  // Each side begins with the Remember and Decision loops.
  Brain();

  void Add(Side side, Loop loop);
  void Kill(Side side) { hemisphere(side).alive = false; }

  // Runs the right side, then the left, and returns the heaviest proposal. Nothing is decided if
  // either side is dead.
  std::optional<Decision> Think(const Awareness& awareness, Time now, Random& random);

  const Memory& memory(Side side) const {
    return side == Side::kLeft ? left_.memory : right_.memory;
  }
  uint64_t version() const { return left_.memory.version() + right_.memory.version(); }

  v1::BrainState Save() const;
  void Restore(const v1::BrainState& state);

 private:
  struct Hemisphere {
    bool alive = true;
    std::vector<Loop> loops;
    Memory memory;
    std::vector<Decision> proposals;
  };

  Hemisphere& hemisphere(Side side) { return side == Side::kLeft ? left_ : right_; }

  Hemisphere left_, right_;
};

}  // namespace umwelt
