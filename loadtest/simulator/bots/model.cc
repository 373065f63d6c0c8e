#include "loadtest/simulator/bots/model.h"

#include <algorithm>

#include "loadtest/simulator/bots/ring.h"
#include "loadtest/simulator/cluster/rare_states.h"

namespace umwelt::sim {
namespace {

void Replay(const Deed& deed, load::TradeRecord& record) {
  const auto add = [&](const std::string& holder, int count) {
    record.transfers[{holder, deed.thing}] += count;
  };
  const auto transfer = [&](const std::string& from, const std::string& to) {
    add(from, -1);
    add(to, 1);
  };
  switch (deed.kind) {
    case Deed::Kind::kStep: {
      const auto here = std::ranges::find(ring::kPlaces, record.place) - ring::kPlaces.begin();
      record.place = ring::kPlaces.at((here + 1) % ring::kPlaces.size());
      return;
    }
    case Deed::Kind::kJump:
      record.place = deed.target;
      return;
    case Deed::Kind::kTake:
      return transfer(record.place, deed.bot);
    case Deed::Kind::kDrop:
      return transfer(deed.bot, record.place);
    case Deed::Kind::kGive:
      return transfer(deed.bot, deed.target);
    case Deed::Kind::kMint:
      return add(deed.bot, 1);
    case Deed::Kind::kMelt:
      return add(deed.bot, -1);
    case Deed::Kind::kSoft:
    case Deed::Kind::kOpen:
    case Deed::Kind::kClose:
    case Deed::Kind::kDeal:
      return;
  }
}

}  // namespace

void Model::Answered(Deed& deed, v1::Outcome outcome) {
  const auto fail = [&](std::string_view what) {
    timeline_.Fail(fmt::format("the {}'s \"{}\" {}", deed.bot, deed.line, what));
  };
  deed.outcome = outcome;
  const bool ok = outcome == v1::OUTCOME_OK;
  if (outcome == v1::OUTCOME_ALREADY_ANSWERED) fail("has lost its result");
  if (deed.kind == Deed::Kind::kSoft) return;
  if (ok && deed.commit == 0) fail("got an OK before its commit");
  if (!ok && deed.commit != 0 && !deed.taken_back) fail("was refused, though it was carried out");
  const bool closing = deed.kind == Deed::Kind::kClose;
  if ((!closing && deed.kind != Deed::Kind::kOpen) || !closed_doors_) return;
  bool& closed = (*closed_doors_)[deed.thing];
  if (outcome == (closed == closing ? v1::OUTCOME_OK : v1::OUTCOME_ALREADY_SO))
    fail("found the door other than it was left");
  if (ok) closed = closing;
}

void Model::GoBackTo(const Mark& mark) {
  for (Deed& deed : deeds_) {
    if (deed.commit <= mark.commits || std::exchange(deed.taken_back, true)) continue;
    if (deed.outcome) timeline_.Reach(state::kOkTakenBack);
  }
  mark_.last_ids = mark.last_ids;
  epochs_.clear();
  closed_doors_.reset();
}

std::vector<std::string> Model::Discrepancies(const load::EntityList& entities) const {
  std::vector<const Deed*> done;
  for (const Deed& deed : deeds_) {
    if (deed.outcome == v1::OUTCOME_OK && !deed.taken_back) done.push_back(&deed);
  }
  std::ranges::stable_sort(done, {}, &Deed::commit);
  std::vector<load::TradeRecord> records;
  for (const ring::Character& character : ring::kCharacters) {
    if (character.deals || (character.roves() && !has_moor_)) continue;
    records.push_back({character.name, character.start});
    for (const Deed* deed : done) {
      if (deed->bot == character.name) Replay(*deed, records.back());
    }
  }
  load::Stock opening = {{{ring::kPlaces.front(), "coin"}, 0}};
  for (const ring::Pile& pile : ring::kOpeningStock) opening[{pile.place, pile.ware}] = pile.count;
  if (has_moor_) opening[{ring::kMoor, "token"}] = ring::kTokensOnMoor;
  return load::Discrepancies(opening, records, entities);
}

std::optional<v1::Closure> Model::StateOfDoor(const std::string& door) const {
  if (!closed_doors_) return std::nullopt;
  const bool closed = closed_doors_->contains(door) && closed_doors_->at(door);
  return closed ? v1::CLOSURE_CLOSED : v1::CLOSURE_OPEN;
}

void Model::Loaded(int writer, FencingToken fence) {
  loaders_[{fence.shard, fence.epoch}] = writer;
  epochs_[fence.shard] = std::max(epochs_[fence.shard], fence.epoch);
}

void Model::Committed(int writer, const Write& write, const WriteResult& result) {
  if (!result.status.ok()) return timeline_.Reach(state::kWriteFenced);
  if (write.claim && result.claimed.empty()) timeline_.Reach(state::kEmptyClaim);
  if (!write.puts.empty() || !write.deletes.empty() || write.claim)
    CheckWriter(writer, write.fence);
  for (const v1::Row& row : write.puts) {
    if (!row.state().has_character()) continue;
    if (row.presence() == v1::PRESENCE_PARKED) timeline_.Reach(state::kParked);
    if (row.presence() == v1::PRESENCE_ARRIVING && row.state().has_carryover())
      timeline_.Reach(state::kSteppedOver);
    NoteResults(row.state().kind(), row.state().character().log());
  }
}

void Model::CheckWriter(int writer, FencingToken fence) {
  if (fence.epoch >= epochs_[fence.shard] && loaders_[{fence.shard, fence.epoch}] == writer) return;
  timeline_.Fail(fmt::format("shard {} has two writers: epoch {} was written after {} was loaded",
                             Raw(fence.shard), fence.epoch, epochs_[fence.shard]));
}

void Model::NoteResults(const std::string& bot, const v1::CommandLog& log) {
  uint64_t& last_id = mark_.last_ids[bot];
  for (const v1::Result& result : log.unacknowledged()) {
    if (result.command_id() <= last_id || result.outcome() != v1::OUTCOME_OK) continue;
    Deed& deed = *sent_.at({bot, result.command_id()});
    if (deed.kind == Deed::Kind::kSoft) continue;
    if (deed.commit != 0 && !deed.taken_back)
      timeline_.Fail(fmt::format("the {}'s \"{}\" was carried out twice", bot, deed.line));
    deed.commit = ++mark_.commits;
    deed.taken_back = false;
  }
  last_id = std::max(last_id, log.last_id());
}

}  // namespace umwelt::sim
