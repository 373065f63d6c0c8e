// Players who race each other, come back, fall behind or misbehave.
#include <optional>
#include <string>

#include <gmock/gmock.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Players : public testing::Test {
 protected:
  void Start(const Words& flags = {}) {
    server.Start(server.Serve(flags));
    ann_token = server.Token("Ann", "tinker");
    bob_token = server.Token("Bob", "tailor");
    ann.emplace(server, ann_token);
    bob.emplace(server, bob_token);
    ann->AwaitEvent("appear");
  }

  Server server;
  std::string ann_token;
  std::string bob_token;
  std::optional<Client> ann;
  std::optional<Client> bob;
};

TEST_F(Players, OfTwoWhoGrabOneItemOneGetsIt) {
  Start({"--commands-per-second=10000", "--flush-ms=1"});
  for (int round = 0; round < 50; ++round) {
    const uint64_t hers = ann->Send("take ruby");
    const uint64_t his = bob->Send("take ruby");
    const bool she_won = ann->Await(hers).value().outcome() == v1::OUTCOME_OK;
    const bool he_won = bob->Await(his).value().outcome() == v1::OUTCOME_OK;
    ASSERT_NE(she_won, he_won);
    ASSERT_THAT(server.Contents(she_won ? "Ann" : "Bob"), ElementsAre("ruby"));
    ASSERT_THAT(server.Contents(she_won ? "Bob" : "Ann"), ElementsAre());

    Client& loser = she_won ? *bob : *ann;
    loser.percepts.clear();
    ASSERT_EQ((she_won ? ann : bob)->Do("drop ruby"), v1::OUTCOME_OK);
    loser.AwaitEvent("drop");
  }
}

TEST_F(Players, ASecondLoginReplacesTheFirst) {
  Start();
  ASSERT_EQ(ann->Do("take ruby"), v1::OUTCOME_OK);
  Client second(server, ann_token);
  ann->Send("drop ruby");
  EXPECT_EQ(ann->Finish(), grpc::ABORTED);
  EXPECT_EQ(ann->closed, v1::CLOSE_REASON_REPLACED);
  EXPECT_EQ(second.Do("give ruby to tailor"), v1::OUTCOME_OK);
  EXPECT_THAT(server.Audit().population(), testing::Contains(testing::Pair("tinker", 1)));
}

TEST_F(Players, AQuickReconnectMissesNothing) {
  Start();
  const uint64_t handle = server.Inspect("Ann").entities(0).handle();
  const uint64_t take = ann->Send("take ruby");
  bob->AwaitEvent("take");
  ann.reset();
  ASSERT_EQ(bob->Do("say Where did she go?"), v1::OUTCOME_OK);

  Client back(server, ann_token);
  EXPECT_EQ(back.welcome.next_command_id(), take + 1);
  EXPECT_EQ(back.Await(take).value().outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(back.AwaitEvent("say").words(), "Where did she go?");
  EXPECT_EQ(server.Inspect("Ann").entities(0).handle(), handle) << "she left the Place";
}

TEST_F(Players, OneWhoStaysAwayIsParkedWithTheirBelongings) {
  Start({"--linger-seconds=1"});
  ASSERT_EQ(ann->Do("take ruby"), v1::OUTCOME_OK);
  ann.reset();
  bob->AwaitEvent("vanish");
  EXPECT_TRUE(server.Inspect("Ann").entities(0).parked());
  EXPECT_THAT(server.Contents("market"), Not(testing::Contains("ruby")));
  EXPECT_EQ(Client(server, ann_token).Do("drop ruby"), v1::OUTCOME_OK);
}

TEST_F(Players, OneWhoStopsReadingIsClosedAndHoldsUpNobody) {
  Start({"--commands-per-second=10000", "--flush-ms=0"});
  const std::string speech = "say " + std::string(4000, 'o');
  ASSERT_TRUE(Eventually([&] {
    for (int i = 0; i < 20; ++i) EXPECT_EQ(ann->Do(speech), v1::OUTCOME_OK);
    return HasFailure() || server.Metric(R"(umwelt_drops_total{what="frames"})") > 0;
  }));
  EXPECT_EQ(bob->Finish(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_EQ(bob->closed, v1::CLOSE_REASON_SLOW_READER);
  EXPECT_EQ(Client(server, bob_token).Do("take ruby"), v1::OUTCOME_OK);
}

TEST_F(Players, CommandsBeyondTheRateWaitAndAreNotLost) {
  Start({"--commands-per-second=100"});
  uint64_t last = 0;
  for (int i = 0; i < 60; ++i) {
    ann->Send("take ruby");
    last = ann->Send("drop ruby");
  }
  ASSERT_TRUE(ann->ReadUntil([&] { return ann->results.contains(last); }));
  EXPECT_EQ(ann->results.size(), 120);
  for (const auto& [id, result] : ann->results) EXPECT_EQ(result.outcome(), v1::OUTCOME_OK) << id;
}

TEST_F(Players, BadRequestsGetTheirStatusAndDisturbNobody) {
  Start();
  EXPECT_EQ(Client(server, "not a token").Finish(), grpc::UNAUTHENTICATED);

  const auto status_after = [&](const std::string& line, uint64_t id) {
    Client client(server, bob_token);
    client.Send(line, id);
    return client.Finish();
  };
  EXPECT_EQ(status_after("look", 99), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(status_after("say \xff\xfe", 0), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(status_after("say " + std::string(5000, 'o'), 0), grpc::RESOURCE_EXHAUSTED);
  EXPECT_EQ(status_after("say " + std::string(1 << 20, 'o'), 0), grpc::RESOURCE_EXHAUSTED);

  v1::RegisterRequest request;
  request.set_name("no spaces allowed");
  request.set_password("open sesame");
  v1::RegisterResponse registered;
  const auto game = v1::Game::NewStub(ChannelTo(server.ports().listen()));
  EXPECT_EQ(game->Register(CallWithTimeout().get(), request, &registered).error_code(),
            grpc::INVALID_ARGUMENT);

  v1::StatusResponse status;
  const auto admin = v1::Admin::NewStub(ChannelTo(server.ports().admin_listen()));
  EXPECT_EQ(admin->Status(CallWithTimeout().get(), {}, &status).error_code(),
            grpc::UNAUTHENTICATED);

  EXPECT_EQ(ann->Do("take ruby"), v1::OUTCOME_OK);
}

TEST_F(Players, TextStaysText) {
  Start();
  const std::string trick = "hello\x1b[2J\r\nlevel=error event=forged";
  ASSERT_EQ(ann->Do("say " + trick), v1::OUTCOME_OK);
  EXPECT_THAT(bob->AwaitEvent("say").words(), HasSubstr("hello"));
  for (const v1::Percept& percept : bob->percepts) {
    if (!percept.has_event()) continue;
    EXPECT_EQ((percept.text() + percept.event().words()).find_first_of("\x1b\r\n"),
              std::string::npos);
  }

  EXPECT_EQ(server.Play(trick, "").status, 1);
  const std::string log = server.Stop().err;
  EXPECT_THAT(log, Not(HasSubstr("\x1b")));
  EXPECT_THAT(log, Not(HasSubstr("\nlevel=error")));
}

}  // namespace
}  // namespace umwelt
