#include "tests/fuzz/test_world.h"

#include <utility>

#include <sodium.h>

#include "actors/rules/core/hosting.h"
#include "services/logging/log.h"
#include "services/store/audit.h"
#include "services/store/open.h"
#include "tests/fuzz/command_generator.h"
#include "tests/fuzz/target.h"

namespace umwelt::fuzz {
namespace {

constexpr Millis kResultTimeout = std::chrono::seconds(60);
constexpr int kBriefPlayTurns = 16;
constexpr Millis kBriefPlayTurn(250);
// A world may ask for more, but would then only be slow.
constexpr size_t kMaxThingsToPlay = 300;

template <typename T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) Fail("{}", result.status().ToString());
  return *std::move(result);
}

size_t CountThings(const google::protobuf::RepeatedPtrField<v1::Placement>& placements) {
  size_t count = placements.size();
  for (const v1::Placement& placement : placements) count += CountThings(placement.contents());
  return count;
}

}  // namespace

void DirectPlayer::Type(std::string_view line) {
  v1::Command command;
  command.set_id(checker.next_id());
  command.set_text(std::string(line));
  checker.Sent(command.id());
  session->Submit(std::move(command));
}

void DirectPlayer::Deliver(Frame frame) {
  std::string bytes;
  for (const EncodedPercept& percept : frame.percepts) bytes += *percept;
  v1::PlayResponse results;
  results.mutable_results()->Add(frame.results.begin(), frame.results.end());
  checker.Receive(bytes + results.SerializeAsString());
}

void DirectPlayer::Notify(const v1::Notice& notice) {
  Fail("a player was told: {}", notice.message());
}

void DirectPlayer::Close(v1::CloseReason /*reason*/, const std::string& message) {
  Fail("a player was disconnected: {}", message);
}

TestWorld::TestWorld(const v1::World& content)
    : writer_(Must(OpenStore(":memory:", Access::kServe)), Writer::Mode::kInline, *this) {
  if (sodium_init() < 0) Fail("libsodium cannot start");
  log::Configure(log::Level::kError, log::Format::kLogfmt);
  node_ = Must(Node::Start("fuzz", content, writer_, *this,
                           {.scheduler = RuntimeOptions::Scheduler::kVirtual}));
}

Account TestWorld::CreateAccount(const std::string& name, const std::string& place,
                                 const std::string& kind) {
  const v1::Row character = Must(node_->NewCharacterRow(name, kind, place));
  return Must(writer_.Call([&](Store& store) { return store.CreateAccount(name, "", character); }));
}

DirectPlayer& TestWorld::Join(const Account& account) {
  const auto player = players_.emplace_back(std::make_shared<DirectPlayer>());
  player->session = node_->Join(account.character, {.percepts = {.text = true}}, player);
  Wait(Millis(100));
  return *player;
}

void TestWorld::Finish() {
  for (const auto& player : players_) {
    const Time deadline = node_->runtime().Now() + kResultTimeout;
    while (player->checker.waiting()) {
      if (node_->runtime().Now() > deadline) Fail("a command has no result");
      Wait(Millis(100));
    }
    std::exchange(player->session, nullptr)->End();
  }
  if (const absl::Status stopped = node_->Stop(Millis(0)); !stopped.ok())
    Fail("the node did not stop: {}", stopped.ToString());
  const v1::AuditReport audit = Must(writer_.Call([](Store& store) { return Audit(store); }));
  if (!audit.problems().empty()) Fail("the audit says: {}", audit.problems(0));
}

void TestWorld::Count(Counter counter, uint64_t amount) {
  if (counter == Counter::kBirths) births_ += amount;
  failed_ |= counter == Counter::kShardFailures;
}

void TestWorld::Wait(Millis span) {
  node_->runtime().Advance(span);
  if (failed_) Fail("a shard was discarded: {}", node_->Readiness().ToString());
}

void PlayBriefly(const v1::World& content, uint64_t seed) {
  size_t things = 0;
  for (const v1::Place& place : content.places()) things += CountThings(place.population());
  for (const v1::Playable& playable : content.playable()) things += CountThings(playable.kit());
  if (things > kMaxThingsToPlay) return;

  Random random(seed);
  TestWorld test_world(content);
  const v1::Playable& playable = Pick(content.playable(), random);
  const v1::Place& other = Pick(content.places(), random);
  const bool at_start = random.Chance(0.5) || Templates(content).InstancingOf(other) != nullptr;
  const std::string& place = at_start ? playable.start() : other.key();
  const CommandGenerator generator(content, place);
  DirectPlayer& ann = test_world.Join(test_world.CreateAccount("Ann", place, playable.kind()));
  DirectPlayer& bob = test_world.Join(test_world.CreateAccount("Bob", place));
  ann.Type("take all");
  for (int turn = 0; turn < kBriefPlayTurns && test_world.births() < kMaxThingsToPlay; ++turn) {
    ann.Type(generator.Line(random));
    bob.Type(generator.Line(random));
    test_world.Wait(kBriefPlayTurn);
  }
  test_world.Finish();
}

}  // namespace umwelt::fuzz
