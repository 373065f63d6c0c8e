#include "services/testing/test_world.h"

#include <algorithm>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "actors/rules/language/player_names.h"
#include "services/content/files/choices.h"
#include "services/content/files/problems.h"
#include "services/gateway/accounts/account_names.h"
#include "services/store/open.h"

namespace umwelt::tester {
namespace {

absl::Status NotConnected(const ScriptedPlayer& player) {
  return absl::FailedPreconditionError(fmt::format("{} is not logged in{}{}", player.name,
                                                   player.farewell.empty() ? "" : ": ",
                                                   player.farewell));
}

}  // namespace

absl::Status TestWorld::Start() {
  auto opened = OpenStore(kInMemory, Access::kServe);
  if (!opened.ok()) return opened.status();
  Meter& meter = *this;
  writer_ = std::make_unique<Writer>(*std::move(opened), Writer::Mode::kInline, meter);
  options_.scheduler = RuntimeOptions::Scheduler::kVirtual;
  options_.max_queued_thoughts = std::numeric_limits<int64_t>::max();
  return StartNode();
}

absl::Status TestWorld::StartNode() {
  // Or each start would roll the same dice again.
  options_.seed = Mix(seed_, starts_++);
  auto node = Node::Start("test", content_, *writer_, *this, options_);
  if (!node.ok()) return node.status();
  node_ = *std::move(node);
  node_->runtime().Advance(kSettlingTime);
  return absl::OkStatus();
}

void TestWorld::DropNode() {
  node_.reset();
  for (const auto& each : players_) each->session.reset();
}

absl::Status TestWorld::Restart(Ending ending, Millis downtime) {
  if (absl::Status age = CheckAge(downtime); !age.ok()) return age;
  std::vector<std::shared_ptr<ScriptedPlayer>> connected;
  for (const auto& each : players_) {
    if (each->connected) connected.push_back(each);
  }
  absl::Status status = ending == Ending::kClean ? node_->Stop(Millis(0)) : absl::OkStatus();
  options_.virtual_origin = Now() + downtime;
  DropNode();
  if (status.ok()) status = StartNode();
  if (!status.ok()) return status;
  for (const auto& each : connected) Join(each);
  for (const auto& each : connected) status.Update(AwaitWelcome(*each));
  return status;
}

absl::Status TestWorld::CheckAge(Millis more) {
  if (Now() + more - RuntimeOptions().virtual_origin <= kMaxAge) return absl::OkStatus();
  return absl::ResourceExhaustedError("a test can last for ten years of the world's time, at most");
}

absl::Status TestWorld::Wait(Millis span) {
  if (absl::Status age = CheckAge(span); !age.ok()) return age;
  constexpr Millis kShortestStep = std::chrono::seconds(1);
  constexpr Millis kLongestStep = std::chrono::hours(1);
  for (Millis step = kShortestStep; span > Millis(0);) {
    if (brain_cycles_ > kMaxBrainCycles) {
      return absl::ResourceExhaustedError(
          fmt::format("creatures have thought {} times in this test; to pass a long time, use "
                      "skip in place of wait",
                      kMaxBrainCycles));
    }
    const uint64_t before = brain_cycles_;
    step = std::min(step, span);
    node_->runtime().Advance(step);
    span -= step;
    step = brain_cycles_ == before ? std::min(2 * step, kLongestStep) : kShortestStep;
  }
  return absl::OkStatus();
}

bool TestWorld::AdvanceUntil(absl::FunctionRef<bool()> done) {
  constexpr Millis kStep(50);
  const Time deadline = Now() + kMaxAnswerTime;
  for (node_->runtime().Advance(Millis(0)); !done(); node_->runtime().Advance(kStep)) {
    if (Now() >= deadline) return false;
  }
  node_->runtime().Advance(kSettlingTime);
  return true;
}

absl::StatusOr<size_t> TestWorld::AddPlayer(const std::string& typed_name, const std::string& kind,
                                            const std::string& place) {
  const std::string name = NormalizeName(typed_name);
  if (absl::Status fault = CheckNewName(name); !fault.ok()) return fault;
  if (const auto conflict = FindNameConflict(content_, name)) {
    return absl::InvalidArgumentError(fmt::format(
        "players would take {} for the world's \"{}\"; choose another name", name, *conflict));
  }
  const absl::StatusOr<v1::Row> row = node_->NewCharacterRow(name, kind, place);
  if (!row.ok()) return row.status();
  const absl::StatusOr<Account> account =
      writer_->Call([&](Store& store) { return store.CreateAccount(name, "", *row); });
  if (!account.ok()) return account.status();
  players_.push_back(std::make_shared<ScriptedPlayer>(name, account->character));
  if (absl::Status status = LogIn(players_.size() - 1); !status.ok()) return status;
  return players_.size() - 1;
}

void TestWorld::Join(const std::shared_ptr<ScriptedPlayer>& player) {
  player->farewell.clear();
  player->session = node_->Join(player->character, {.percepts = {.text = true}}, player);
}

absl::Status TestWorld::AwaitWelcome(const ScriptedPlayer& player) {
  AdvanceUntil([&] { return player.connected || !player.farewell.empty(); });
  return player.connected ? absl::OkStatus() : NotConnected(player);
}

absl::Status TestWorld::LogIn(size_t number) {
  const ScriptedPlayer& who = player(number);
  if (who.connected) return absl::FailedPreconditionError(who.name + " is already logged in");
  const auto rows = writer_->Call([&](Store& store) { return store.Locate(who.character); });
  if (absl::IsNotFound(rows.status()))
    return absl::NotFoundError(who.name + "'s account has been deleted");
  Join(players_[number]);
  return AwaitWelcome(who);
}

absl::Status TestWorld::Disconnect(size_t number) {
  ScriptedPlayer& who = player(number);
  if (!who.connected) return NotConnected(who);
  std::exchange(who.session, nullptr)->End();
  who.connected = false;
  node_->runtime().Advance(kSettlingTime);
  return absl::OkStatus();
}

absl::Status TestWorld::LogOut(size_t number) {
  if (absl::Status status = Disconnect(number); !status.ok()) return status;
  const ScriptedPlayer& who = player(number);
  node_->runtime().Advance(options_.timing.linger - kSettlingTime);
  const bool parked = AdvanceUntil([&] {
    const auto rows = writer_->Call([&](Store& store) { return store.Locate(who.character); });
    return rows.ok() && rows->back().presence() == v1::PRESENCE_PARKED;
  });
  return parked ? absl::OkStatus()
                : absl::DeadlineExceededError(who.name + " was not parked within ten minutes");
}

absl::StatusOr<v1::Result> TestWorld::Submit(size_t number, v1::Command command) {
  ScriptedPlayer& who = player(number);
  if (!who.connected) return NotConnected(who);
  command.set_id(who.next_id++);
  who.result.reset();
  who.session->Submit(std::move(command));
  if (!AdvanceUntil([&] { return who.result || !who.connected; }))
    return absl::DeadlineExceededError(who.name + "'s command had no result within ten minutes");
  if (!who.result) return NotConnected(who);
  who.session->Acknowledge(who.result->command_id());
  return *who.result;
}

absl::StatusOr<std::set<std::string_view>> TestWorld::KindsUnder(const std::string& kind) const {
  std::vector<std::string_view> all;
  std::set<std::string_view> counted;
  for (const v1::Kind& each : content_.kinds()) {
    all.emplace_back(each.key());
    if (each.key() == kind || std::ranges::count(each.lineage(), kind) > 0)
      counted.insert(each.key());
  }
  if (counted.empty()) {
    return absl::NotFoundError(fmt::format("the world has no kind {}. {}", content::Quote(kind),
                                           content::SuggestChoices(kind, all)));
  }
  return counted;
}

absl::StatusOr<uint64_t> TestWorld::Total(const std::string& kind) {
  const absl::StatusOr<std::set<std::string_view>> counted = KindsUnder(kind);
  if (!counted.ok()) return counted.status();
  uint64_t total = 0;
  absl::Status read = writer_->Call([&](Store& store) {
    return store.ForEachRow([&](const v1::Row& row) {
      if (counted->contains(row.state().kind()))
        total += std::max<uint64_t>(row.state().count(), 1);
    });
  });
  if (!read.ok()) return read;
  return total;
}

void TestWorld::Count(Counter counter, uint64_t amount) {
  if (counter == Counter::kBrainCycles) brain_cycles_ += amount;
  if (amount > 0 && (counter == Counter::kRuleFaults || counter == Counter::kShardFailures))
    notes_.push_back({.text = "the server has a fault of its own, which it has logged"});
}

}  // namespace umwelt::tester
