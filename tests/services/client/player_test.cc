#include "services/client/player.h"

#include <limits>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "services/client/command_tracker.h"
#include "tests/services/client/fake_game.h"

namespace umwelt {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class PlayerTest : public testing::Test {
 protected:
  std::shared_ptr<FakeCall> Start() {
    const auto on_frame = [this](const v1::PlayResponse& frame) {
      for (const v1::Result& result : frame.results()) {
        heard.Put(result.message().empty() ? v1::Outcome_Name(result.outcome()) : result.message());
      }
    };
    player = Player::Start(
                 options,
                 {.frame = on_frame,
                  .interrupted = [this](const auto&) { heard.Put("interrupted"); },
                  .ended = [this](const auto& status) { heard.Put("ended " + status.ToString()); }})
                 .value();
    return game.Accept();
  }

  void Send(const std::string& line) const { EXPECT_EQ(player->Send(line), absl::OkStatus()); }

  FakeGame game;
  PlayerOptions options{.endpoint = {game.address()}, .token = "t"};
  // The results' messages, and what else the listener was told.
  BlockingQueue<std::string> heard;
  std::unique_ptr<Player> player;
};

TEST_F(PlayerTest, NumbersAcknowledgesAndLeaves) {
  auto call = Start();
  EXPECT_EQ(call->hello, R"(hello { token: "t" })");
  Send("look");
  call->Welcome(7, "results { command_id: 6 message: 'of an earlier stream' }");
  EXPECT_EQ(call->Read(), R"(command { id: 7 text: "look" } acknowledge: 6)");
  call->Write("results { command_id: 7 message: 'seen' }");
  EXPECT_EQ(heard.Take(), "seen");

  Send("north");
  player->Leave();
  EXPECT_EQ(call->Read(), R"(command { id: 8 text: "north" } acknowledge: 7)");
  call->Write(
      "results { command_id: 7 message: 'twice' } results { command_id: 8 message: 'gone' }");
  EXPECT_EQ(call->Read(), "acknowledge: 8");
  EXPECT_EQ(call->Read(), "end");
  call.reset();
  EXPECT_EQ(heard.Take(), "gone");
  EXPECT_EQ(heard.Take(), "ended OK");
  EXPECT_FALSE(player->Send("look").ok());
}

TEST_F(PlayerTest, TheLatestSteerHoldsThroughAResumeUntilACommandFollows) {
  options.compact_motion = true;
  auto call = Start();
  EXPECT_EQ(call->hello, R"(hello { token: "t" compact_motion: true })");
  Send("look");
  v1::Steer steer;
  for (const uint32_t number : {1, 2}) {
    steer.set_number(number);
    EXPECT_EQ(player->Steer(steer), absl::OkStatus());
  }
  steer.set_pace(std::numeric_limits<float>::infinity());
  EXPECT_TRUE(absl::IsInvalidArgument(player->Steer(steer)));
  call->Welcome(1);
  EXPECT_EQ(call->Read(), R"(command { id: 1 text: "look" })");
  EXPECT_EQ(call->Read(), "steer { number: 2 }");

  call.reset();
  call = game.Accept();
  call->Welcome(2);
  EXPECT_THAT(call->Read(), HasSubstr("steer { number: 2 }"));
  Send("stop");
  EXPECT_THAT(call->Read(), HasSubstr("stop"));

  call.reset();
  call = game.Accept();
  call->Welcome(3);
  Send("look");
  EXPECT_THAT(call->Read(), HasSubstr("look"));
}

TEST_F(PlayerTest, AcknowledgesByItselfAndThenNoticesSilence) {
  const auto call = Start();
  call->Welcome(5, "", /*heartbeat_ms=*/400);
  EXPECT_EQ(call->Read(), "acknowledge: 4");
  EXPECT_EQ(call->Read(), "end");
  EXPECT_EQ(heard.Take(), "interrupted");
  EXPECT_THAT(game.Accept()->hello, StartsWith("hello"));
}

TEST_F(PlayerTest, AResumeRepeatsOnlyWhatWasNotCarriedOut) {
  auto call = Start();
  call->Welcome(1);
  for (const char* line : {"a", "b", "c"}) {
    Send(line);
    call->Read();
  }
  call.reset();
  EXPECT_EQ(heard.Take(), "interrupted");
  Send("d");

  call = game.Accept();
  call->Welcome(3, "results { command_id: 2 message: 'b done' }");
  EXPECT_EQ(heard.Take(), "OUTCOME_ALREADY_ANSWERED");
  EXPECT_EQ(heard.Take(), "b done");
  EXPECT_EQ(call->Read(), R"(command { id: 3 text: "c" } acknowledge: 2)");
  EXPECT_EQ(call->Read(), R"(command { id: 4 text: "d" } acknowledge: 2)");
}

TEST_F(PlayerTest, AResumeTellsTheServerWhichIdsAreSpent) {
  auto call = Start();
  call->Welcome(10);
  Send("look");
  Send("give loaf");
  call->Read();
  call->Read();
  call->Write("results { command_id: 10 message: 'seen' }");
  EXPECT_EQ(heard.Take(), "seen");
  call.reset();
  EXPECT_EQ(heard.Take(), "interrupted");

  call = game.Accept();
  EXPECT_EQ(call->hello, R"(hello { token: "t" } acknowledge: 10)");
  call->Welcome(11, "results { command_id: 7 message: 'long ago' }");
  EXPECT_EQ(call->Read(), R"(command { id: 11 text: "give loaf" } acknowledge: 10)");
  call->Write("results { command_id: 11 message: 'given' }");
  EXPECT_EQ(heard.Take(), "given");
}

TEST_F(PlayerTest, EachCommandsOwnCallbackGetsItsResultOrTheCauseOfTheEnd) {
  auto call = Start();
  const auto answered = [this](const absl::StatusOr<v1::Result>& result) {
    heard.Put("answered " + (result.ok() ? result->message() : result.status().ToString()));
  };
  Send("look");
  EXPECT_EQ(player->Send("north", answered), absl::OkStatus());
  EXPECT_EQ(player->Send("south", answered), absl::OkStatus());
  call->Welcome(1);
  for (int i = 0; i < 3; ++i) call->Read();
  call->Write(
      "results { command_id: 1 message: 'seen' } results { command_id: 2 message: 'gone' }");
  call->status = {grpc::ABORTED, "replaced"};
  call.reset();
  for (const char* next :
       {"seen", "gone", "answered gone", "answered ABORTED: replaced", "ended ABORTED: replaced"}) {
    EXPECT_EQ(heard.Take(), next);
  }
}

TEST_F(PlayerTest, ResumesOnlyAfterTheReasonsThatAllowIt) {
  for (const auto& [reason, next] : {std::pair{"REPLACED", "ended ABORTED"},
                                     {"KICKED", "ended PERMISSION_DENIED"},
                                     {"BAD_REQUEST", "ended INVALID_ARGUMENT"},
                                     {"TOO_LARGE", "ended INVALID_ARGUMENT"},
                                     {"UNAUTHENTICATED", "ended UNAUTHENTICATED"},
                                     {"SLOW_READER", "interrupted"},
                                     {"UNAVAILABLE", "interrupted"},
                                     {"FULL", "interrupted"}}) {
    Start()->Write(fmt::format("closed {{ reason: CLOSE_REASON_{} }}", reason));
    const std::string told = heard.Take();
    EXPECT_THAT(told, StartsWith(next)) << reason;
    if (told != "interrupted") continue;
    const auto resumed = game.Accept();
    player.reset();
  }
}

TEST_F(PlayerTest, ResumesOnceIfAHelloThatItGaveUpOnMayHaveReplacedIt) {
  Start()->Write("");
  EXPECT_EQ(heard.Take(), "interrupted");
  for (const char* next : {"interrupted", "ended ABORTED"}) {
    auto call = game.Accept();
    call->Welcome(1);
    call->Write("closed { reason: CLOSE_REASON_REPLACED }");
    call.reset();
    EXPECT_THAT(heard.Take(), StartsWith(next));
  }
}

TEST_F(PlayerTest, GoesByTheStatusIfTheLastFrameIsLost) {
  Start()->status = {grpc::ABORTED, "replaced"};
  EXPECT_EQ(heard.Take(), "ended ABORTED: replaced");
}

TEST_F(PlayerTest, LogsInAgainOnceIfItsTokenIsRefused) {
  options.login = {"Ann", "sesame"};
  Start()->Write("closed { reason: CLOSE_REASON_UNAUTHENTICATED }");
  auto call = game.Accept();
  EXPECT_EQ(call->hello, R"(hello { token: "login" })");
  call->Write("closed { reason: CLOSE_REASON_UNAUTHENTICATED }");
  call.reset();
  EXPECT_THAT(heard.Take(), StartsWith("ended UNAUTHENTICATED"));
}

TEST_F(PlayerTest, GivesUpResumingAtItsTimeLimit) {
  options.resume_patience = std::chrono::milliseconds(1);
  auto call = Start();
  call->Welcome(1);
  const std::jthread stop([&] { game.Stop(); });
  EXPECT_EQ(call->Read(), "end");
  call.reset();
  EXPECT_EQ(heard.Take(), "interrupted");
  EXPECT_THAT(heard.Take(), HasSubstr("gave up reconnecting to " + game.address()));
}

TEST_F(PlayerTest, RefusesWhatTheServerWouldCloseTheStreamFor) {
  const auto call = Start();
  call->Welcome(1);
  EXPECT_THAT(player->Send(std::string(4096, 'x')).ToString(), HasSubstr("too long"));
  EXPECT_THAT(player->Send("say caf\xe9").ToString(), HasSubstr("UTF-8"));
  EXPECT_THAT(player->Steer(0, std::numeric_limits<float>::quiet_NaN()).ToString(),
              HasSubstr("finite"));
  Send(std::string(4000, 'x'));
  EXPECT_THAT(call->Read(), StartsWith("command { id: 1 text: \"xxx"));
}

TEST(CommandTrackerTest, HoldsCommandsBackUntilThereIsRoom) {
  CommandTracker tracker;
  for (size_t i = 0; i <= CommandTracker::kMaxInFlight; ++i) tracker.Add({});
  for (size_t i = 0; i < CommandTracker::kMaxInFlight; ++i) ASSERT_TRUE(tracker.TakeNext());
  EXPECT_FALSE(tracker.TakeNext());
  v1::PlayResponse frame = FrameOf("results { command_id: 1 }");
  tracker.MatchResults(frame);
  EXPECT_EQ(tracker.TakeNext().value().id(), CommandTracker::kMaxInFlight + 1);
}

}  // namespace
}  // namespace umwelt
