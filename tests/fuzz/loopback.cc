#include "tests/fuzz/loopback.h"

#include <utility>

#include "tests/fuzz/target.h"

namespace umwelt::fuzz {
namespace {

constexpr Millis kRound(50);
constexpr int kMaxRounds = 2000;
// After this many rounds gRPC's own threads may be behind, so real time passes too.
constexpr int kRoundsWithoutSleep = 200;

}  // namespace

Loopback::Loopback(TestWorld& test_world, GatewayOptions options)
    : test_world_(test_world),
      options_(std::move(options)),
      accounts_(options_, test_world.node(), test_world.writer()),
      service_(test_world.node(), accounts_),
      connections_("game", options_.anonymous_connections, {}, test_world),
      context_{.options = options_,
               .proxies = proxies_,
               .world_service = test_world.node(),
               .meter = test_world,
               .accounts = accounts_,
               .service = service_,
               .connections = connections_,
               .commands = Throttle({options_.commands_per_second, options_.command_burst})} {}

void Loopback::Wait(Millis span) {
  test_world_.Wait(span);
  Poll(Millis(0));
}

void Loopback::Await(const char* what, const std::function<bool()>& done) {
  Poll(Millis(0));
  for (int round = 0; !done(); ++round) {
    if (round == kMaxRounds) Fail("the client waited in vain for {}", what);
    test_world_.Wait(kRound);
    Poll(round < kRoundsWithoutSleep ? Millis(0) : Millis(5));
  }
}

}  // namespace umwelt::fuzz
