// The bots of the world in loadtest/drills/world. Six traders go round its ring. A keeper stays in
// each shard, picking up and putting down a thing of its own, so its longest wait is that shard's
// pause. The courier moves only when told to.
#pragma once

#include <array>
#include <chrono>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "loadtest/bots/checker.h"
#include "loadtest/drills/deployment.h"

namespace umwelt::drill {

struct Region {
  const char* shard;
  // The first has the window and the keeper. The second leads to the next region.
  std::array<const char*, 2> places;
  const char* keeper;
  const char* keepsake;
  const char* gem;
};

inline constexpr std::array<Region, 3> kRegions = {{
    {"town", {"market", "gate"}, "grocer", "scale", "ruby"},
    {"farm", {"mill", "field"}, "miller", "sieve", "opal"},
    {"coast", {"quay", "cliff"}, "ferryman", "oar", "pearl"},
}};

struct Member {
  enum class Part { kTrader, kKeeper, kCourier };

  const std::string& name() const { return habit.role().name; }

  Part part;
  bots::Trader habit;
  std::string token;
  int entrance = 0;
  std::unique_ptr<bots::Bot> bot;
};

class Crowd {
 public:
  // All come in by the first entrance, and rest.
  Crowd(const Deployment& deployment, unsigned seed);

  const std::list<Member>& members() const { return members_; }
  Member& operator[](const std::string& name);

  // These two are for bots at rest. They take new streams.
  void Enter(Member& member, int entrance);
  void SpreadTraders();

  // What each bot knows to be done. Going back to it, for bots at rest, gives them new streams.
  std::vector<bots::Trader> Habits() const;
  void GoBackTo(const std::vector<bots::Trader>& habits);

  void Play();
  void Rest();
  void AwaitRest() const;
  // Until each keeper has had this many more OKs.
  void AwaitKeepers(int successes = 3) const;
  // Until every trader and keeper has got on, and speech has crossed between shards.
  void AwaitBustle() const;

  // These are since the last Forget.
  int Results() const;
  std::chrono::duration<double> LongestPause() const;
  void Forget();

  // What differs from the bots' records: in the store, in the running Places, and in the windows.
  // They must be at rest.
  std::vector<std::string> Check() const;

 private:
  void Add(Member::Part part, bots::Role role, unsigned seed);
  // Throws as soon as a bot has given up.
  void AwaitEach(const std::string& what, const std::function<bool(const Member&)>& done) const;

  const Deployment& deployment_;
  std::list<Member> members_;
};

}  // namespace umwelt::drill
