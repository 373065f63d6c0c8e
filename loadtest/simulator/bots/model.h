// What the world must be, given what the bots were told.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "loadtest/scenarios/trading/trade_checker.h"
#include "loadtest/simulator/database/database.h"
#include "loadtest/simulator/machines/timeline.h"

namespace umwelt::sim {

// One command of a bot's, under whichever ids it is sent.
struct Deed {
  // A kSoft one has no commit of its own.
  enum class Kind { kSoft, kStep, kJump, kTake, kDrop, kGive, kMint, kMelt, kOpen, kClose, kDeal };

  Kind kind = Kind::kSoft;
  std::string line;
  // A ware, or a door.
  std::string thing;
  // A Place to jump to, or whom to give to.
  std::string target;
  std::string bot;
  std::optional<v1::Outcome> outcome;
  // The latest commit with which it succeeded, counting from 1, and whether the database has since
  // gone back to before that.
  uint64_t commit = 0;
  bool taken_back = false;
};

// It watches the database only to learn which commands each commit has. What they do to the world,
// it works out for itself.
class Model final : public DatabaseObserver {
 public:
  // A moment that the database may go back to.
  struct Mark {
    uint64_t commits = 0;
    std::map<std::string, uint64_t> last_ids;
  };

  explicit Model(Timeline& timeline, bool has_moor = false)
      : timeline_(timeline), has_moor_(has_moor) {}

  // The reference stays valid.
  Deed& Add(Deed deed) { return deeds_.emplace_back(std::move(deed)); }
  void Sent(Deed& deed, uint64_t id) { sent_[{deed.bot, id}] = &deed; }
  void Answered(Deed& deed, v1::Outcome outcome);

  const Mark& mark() const { return mark_; }
  void GoBackTo(const Mark& mark);

  // What is wrong with these, once every command has its result.
  std::vector<std::string> Discrepancies(const load::EntityList& entities) const;
  // Unknown if the database may have gone back to between a door's commit and its keeper's.
  std::optional<v1::Closure> StateOfDoor(const std::string& door) const;

  // DatabaseObserver
  void Loaded(int writer, FencingToken fence) override;
  void Committed(int writer, const Write& write, const WriteResult& result) override;

 private:
  void CheckWriter(int writer, FencingToken fence);
  void NoteResults(const std::string& bot, const v1::CommandLog& log);

  Timeline& timeline_;
  const bool has_moor_;
  std::deque<Deed> deeds_;
  std::map<std::pair<std::string, uint64_t>, Deed*> sent_;
  Mark mark_;
  // Who has loaded each epoch of each shard, and the latest epoch.
  std::map<std::pair<ShardId, uint32_t>, int> loaders_;
  std::map<ShardId, uint32_t> epochs_;
  // As their keepers were last told, or none once the database has gone back.
  std::optional<std::map<std::string, bool>> closed_doors_{std::in_place};
};

}  // namespace umwelt::sim
