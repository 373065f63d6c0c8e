#include "loadtest/drills/kick.h"

#include <memory>
#include <string>

#include <fmt/format.h>

namespace umwelt::drill {
namespace {

// A proxy that loses a close reason does so only at times.
constexpr int kKickRounds = 10;

class Looking final : public bots::Habit {
 public:
  std::string Next(const bots::Things& /*scene*/) override { return "look"; }
  void Answered(const v1::Result& /*result*/) override {}
};

std::unique_ptr<bots::Bot> EnterWith(const Deployment& cluster, const std::string& token,
                                     Looking& habit) {
  auto bot = Must(bots::Bot::Start({.endpoint = {cluster.Entrance(0)}, .token = token}, habit));
  bot->Play(1);
  Await("the visitor plays", [&] { return bot->experience().results > 0; });
  return bot;
}

void RequireGoneFor(const bots::Bot& bot, absl::StatusCode code, const char* what) {
  Await(fmt::format("a player who is {} notices", what),
        [&] { return !bot.status().ok() || !bot.experience().interruptions.empty(); });
  Require(bot.experience().interruptions.empty() && bot.status().code() == code,
          fmt::format("a player who was {} was not told so, or came back", what));
}

}  // namespace

void Kicking(Drill& drill) {
  const Deployment& cluster = drill.deployment();
  v1::IssueTokenRequest visitor;
  visitor.set_name("visitor");
  visitor.set_kind("visitor");
  const std::string token =
      Must(cluster.admin().Call<v1::IssueTokenResponse>("IssueToken", visitor)).token();
  v1::KickRequest kick;
  kick.set_name(visitor.name());
  drill.Run({"a second login, and a kick, through the proxy"}, [&] {
    for (int round = 0; round < kKickRounds; ++round) {
      Looking habit;
      const auto first = EnterWith(cluster, token, habit);
      const auto second = EnterWith(cluster, token, habit);
      RequireGoneFor(*first, absl::StatusCode::kAborted, "replaced");
      Must(cluster.admin().Call<v1::KickResponse>("Kick", kick));
      RequireGoneFor(*second, absl::StatusCode::kPermissionDenied, "kicked");
    }
  });
}

}  // namespace umwelt::drill
