#include "loadtest/simulator/seed_pool.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <system_error>
#include <utility>

#include <nlohmann/json.hpp>

#include "services/system/unique_fd.h"

namespace umwelt::sim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SeedOutcome, seed, simulated_seconds, digest, faults, states,
                                   problems, timeline)

namespace {

// Hundreds of times what a seed takes.
constexpr unsigned kHangSeconds = 120;

struct Child {
  uint64_t seed = 0;
  // A file in memory, to which it writes its outcome.
  UniqueFd file{memfd_create("outcome", 0)};

  std::string path() const { return "/proc/self/fd/" + std::to_string(file.get()); }
};

SeedOutcome OutcomeOf(const Child& child, int status) {
  if (status == 0) return nlohmann::json::parse(std::ifstream(child.path())).get<SeedOutcome>();
  const int signal = WTERMSIG(status);
  return {.seed = child.seed,
          .problems = {signal == SIGALRM ? "it hung"
                                         : "it crashed: " + std::string(strsignal(signal))}};
}

}  // namespace

void RunSeeds(uint64_t first, uint64_t count, unsigned at_once,
              const std::function<SeedOutcome(uint64_t seed)>& run,
              const std::function<void(SeedOutcome)>& done) {
  std::map<pid_t, Child> children;
  for (uint64_t begun = 0; begun < count || !children.empty();) {
    if (begun == count || children.size() == at_once) {
      int status = 0;
      const auto ended = children.extract(wait(&status));
      if (ended) done(OutcomeOf(ended.mapped(), status));
      continue;
    }
    Child child{first + begun++};
    std::fflush(stdout);
    const pid_t id = fork();
    if (id < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
    if (id == 0) {
      alarm(kHangSeconds);
      const nlohmann::json outcome = run(child.seed);
      std::ofstream(child.path()) << outcome;
      _exit(0);
    }
    children.emplace(id, std::move(child));
  }
}

}  // namespace umwelt::sim
