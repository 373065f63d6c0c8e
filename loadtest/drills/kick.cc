// The drill in which a player's stream is ended on purpose.
#include <string>

#include <fmt/format.h>

#include "loadtest/drills/faults.h"

namespace umwelt::load {
namespace {

// A proxy that loses a close reason does not do so every time.
constexpr int kKickRounds = 10;

void RequireClosed(const TraderPool& logins, int number, v1::CloseReason reason, const char* what) {
  Await(fmt::format("a player who is {} notices", what),
        [&] { return logins[number].gave_up || !logins[number].history.interruptions.empty(); });
  const TraderBot bot = logins[number];
  Require(bot.history.interruptions.empty() && bot.gave_up->reason == reason,
          fmt::format("a player who was {} was not told so, or came back", what));
}

}  // namespace

void Kicking(Drill& drill) {
  const Deployment& cluster = drill.deployment();
  const std::string token = cluster.IssueToken("visitor", "visitor").token();
  v1::KickRequest kick;
  kick.set_name("visitor");
  drill.Run({"a second login, and a kick, through the proxy"}, [&] {
    for (int round = 0; round < kKickRounds; ++round) {
      TraderPool logins(cluster.GameAddresses(), 2);
      for (const int number : {0, 1}) {
        logins.Join(number, Trader({"visitor", {"gate"}}, round), token, 0);
        logins.Play(number, 1);
        Await("the visitor plays", [&] { return logins[number].history.results > 0; });
      }
      RequireClosed(logins, 0, v1::CLOSE_REASON_REPLACED, "replaced");
      OrThrow(cluster.admin().Call<v1::KickResponse>("Kick", kick));
      RequireClosed(logins, 1, v1::CLOSE_REASON_KICKED, "kicked");
    }
  });
}

}  // namespace umwelt::load
