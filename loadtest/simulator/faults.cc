#include "loadtest/simulator/faults.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <string>

#include "actors/platform/threads.h"
#include "actors/rules/core/erase_if.h"
#include "actors/rules/core/hosting.h"

namespace umwelt::sim {
namespace {

using std::chrono::seconds;
using Paths = std::vector<Network::Path>;

// One occurrence of a fault. It has a thread, on which it does its harm, waits, and mends it.
class Strike {
 public:
  Strike(Deployment& deployment, std::string name, Span end)
      : deployment_(deployment), name_(std::move(name)), end_(end) {}

  void Kill() {
    AtSomeStep([this] { victim_.Kill(); });
    KeepDown();
  }

  // Nobody is told that its connections have ended.
  void LosePower() {
    const Paths paths = PathsOf(victim_.host(), AllHosts());
    AtSomeStep([&] {
      for (const Network::Path& path : paths) network_.Cut(path);
      victim_.Kill();
    });
    KeepDown();
    for (const Network::Path& path : paths) network_.Mend(path);
  }

  void Terminate() {
    AtSomeStep([this] { victim_.Terminate(); });
    KeepDown();
  }

  void Freeze() { FreezeWithClockAt(1); }
  void Suspend() { FreezeWithClockAt(0); }

  void Overload() {
    Process& process = victim_.process();
    const Span lateness = AnySpan(Millis(1), Millis(100));
    Note(fmt::format("{}'s threads wake up to {} late", victim_.name(), Text(lateness)));
    process.SetLateness(lateness);
    Last();
    process.SetLateness(Process::kUsualLateness);
  }

  void CutOneWay() { Cut({AnyPath()}); }

  void CutBothWays() {
    const auto [one, other] = AnyPath();
    Cut(PathsOf(one, {other}));
  }

  // From the database, from its peers, or from both.
  void Isolate() {
    std::vector<int> hosts = AllHosts();
    if (random_.Chance(0.3)) std::erase(hosts, Deployment::kDatabaseHost);
    if (random_.Chance(0.3)) hosts = {Deployment::kDatabaseHost};
    std::erase(hosts, Deployment::kPlayersHost);
    Cut(PathsOf(victim_.host(), hosts));
  }

  // Links are stopped one by one, and freed in another order.
  void Clog() {
    constexpr size_t kMostPaths = 12;
    Paths paths(2 + random_.Below(kMostPaths));
    std::ranges::generate(paths, [this] { return AnyPath(); });
    Note(Text(paths));
    for (const Network::Path& path : paths) {
      network_.Cut(path);
      Last(seconds(1));
    }
    while (!paths.empty()) {
      std::swap(paths[random_.Below(paths.size())], paths.back());
      timeline_.Note("MENDED", Text({paths.back()}));
      network_.Mend(paths.back());
      paths.pop_back();
      Last(seconds(1));
    }
  }

  void Delay() {
    const Network::Path path = AnyPath();
    const Span delay = AnySpan(Millis(5), seconds(2));
    Note(fmt::format("{}, by up to {}", Text({path}), Text(delay)));
    network_.Slow(path, delay);
    Last();
    network_.Slow(path, -delay);
  }

  void Reset() {
    if (const std::optional<std::string> ends = network_.ResetAny()) Note("between " + *ends);
  }

  // It is never mended.
  void DriftClock() {
    const double rate = random_.Between(0.95, 1.05);
    if (victim_.process().frozen()) return;
    Note(fmt::format("{}'s clocks run at {:.3f}", victim_.name(), rate));
    victim_.process().SetClockRate(rate);
  }

  // Nor is this.
  void JumpClock() {
    const auto size = std::chrono::floor<Millis>(AnySpan(Millis(100), std::chrono::hours(1)));
    const Millis jump = random_.Chance(0.5) ? size : -size;
    const bool of_database = random_.Chance(0.3);
    Note(fmt::format("{}, by {}", of_database ? "the database" : victim_.name(), Text(jump)));
    if (of_database) return database_.MoveClock(jump);
    victim_.MoveWallClock(jump);
  }

  void LoseAnswers() {
    const double chance = random_.Between(0.01, 0.3);
    Note(fmt::format("{:.0f}% of the database's", 100 * chance));
    database_.LoseAnswers(chance);
    Last();
    database_.LoseAnswers(-chance);
  }

  // As in a restart, or a failover to a synchronous standby. It may fall silent first.
  void TakeDatabaseAway() {
    const bool silent = random_.Chance(0.3);
    const Paths paths = silent ? PathsOf(Deployment::kDatabaseHost, AllHosts()) : Paths();
    Note(silent ? "silently" : "refusing connections");
    for (const Network::Path& path : paths) network_.Cut(path);
    database_.Stop();
    Last();
    database_.Start();
    for (const Network::Path& path : paths) network_.Mend(path);
  }

  // As in a failover to a standby that lags.
  void SetDatabaseBack() {
    const Span then = scheduler_.now();
    Database::Contents standby = database_.database().Copy();
    const Model::Mark mark = deployment_.model.mark();
    const sqlite::Connection* primary = &database_.database().sql();
    Last(seconds(6));
    // A standby of a primary that has been replaced is of no use.
    if (primary != &database_.database().sql()) return;
    Note("by " + Text(scheduler_.now() - then));
    database_.Stop();
    database_.database().GoBackTo(std::move(standby));
    deployment_.model.GoBackTo(mark);
    Last(seconds(2));
    database_.Start();
  }

  void Drain() {
    v1::DrainRequest request;
    request.set_node(victim_.name());
    Note(victim_.name());
    Ask(request);
    Last();
    request.set_cancel(true);
    Ask(request);
  }

  void Move() {
    const auto& regions = deployment_.site.files.regions();
    v1::MoveRequest request;
    request.set_shard(regions[static_cast<int>(random_.Below(regions.size()))].key());
    request.set_node(victim_.name());
    Note(fmt::format("{} to {}", request.shard(), request.node()));
    Ask(request);
  }

  // Gives a Place to another region, which may be new. So shards come and go, and rows change
  // shard.
  void Reload() {
    v1::World& files = deployment_.site.files;
    const std::vector<std::string> keys = deployment_.PlaceKeys();
    const auto any_place = [&]() -> v1::Place& {
      const std::string& key = keys.at(random_.Below(keys.size()));
      return *std::ranges::find(*files.mutable_places(), key, &v1::Place::key);
    };
    v1::Place& place = any_place();
    place.set_region(random_.Chance(0.5) ? "region" + std::to_string(random_.Below(4))
                                         : std::string(any_place().region()));
    if (std::ranges::count(files.regions(), place.region(), &v1::Region::key) == 0)
      files.add_regions()->set_key(place.region());
    EraseIf(*files.mutable_regions(), [&](const v1::Region& region) {
      return !IsHostKey(region.key()) &&
             std::ranges::count(files.places(), region.key(), &v1::Place::region) == 0;
    });
    Note(fmt::format("with {} in {}", place.key(), place.region()));
    CallAnyNode([files](Node& node) { return node.reloader().Reload(files, false).status(); });
  }

  // Empty if it came to nothing.
  const std::string& what() const { return what_; }

 private:
  static std::string Text(Span span) {
    return fmt::format("{:.3f} s", std::chrono::duration<double>(span).count());
  }

  static std::string Text(const Paths& paths) {
    const auto name = [](int host) -> std::string {
      if (host == Deployment::kDatabaseHost) return "database";
      return host == Deployment::kPlayersHost ? "players" : fmt::format("node-{}", host + 1);
    };
    std::vector<std::string> texts;
    for (const auto& [from, to] : paths) texts.push_back(name(from) + '>' + name(to));
    return fmt::to_string(fmt::join(texts, " "));
  }

  static Paths PathsOf(int host, const std::vector<int>& others) {
    Paths paths;
    for (const int other : others) {
      if (other != host) paths.insert(paths.end(), {{host, other}, {other, host}});
    }
    return paths;
  }

  std::vector<int> AllHosts() const {
    std::vector<int> hosts = {Deployment::kDatabaseHost, Deployment::kPlayersHost};
    for (const Machine& machine : deployment_.machines) hosts.push_back(machine.host());
    return hosts;
  }

  Network::Path AnyPath() {
    const Paths paths = PathsOf(deployment_.AnyMachine().host(), AllHosts());
    return paths[random_.Below(paths.size())];
  }

  // Each order of magnitude is as likely.
  Span AnySpan(Span least, Span most) {
    const double ratio = std::chrono::duration<double>(most) / least;
    return std::chrono::floor<Span>(least * std::pow(ratio, random_.Fraction()));
  }

  void Note(std::string_view what) {
    what_ = what;
    timeline_.NoteFault(name_, what);
  }

  // As long as a fault lasts, but not beyond the end.
  void Last(Span most = seconds(20)) {
    scheduler_.Sleep(std::min(AnySpan(most / 100, most), end_ - scheduler_.now()));
  }

  // Steps crowd together where a node is busy, so this is likely to be in the middle of something.
  void AtSomeStep(const std::function<void()>& harm) {
    constexpr uint64_t kMostSteps = 200;
    const auto done = std::make_shared<bool>(false);
    const auto once = [=, this, &harm] {
      if (std::exchange(*done, true)) return;
      Note(victim_.name());
      harm();
      scheduler_.Notify(this);
    };
    victim_.process().AfterSteps(1 + random_.Below(kMostSteps), once);
    scheduler_.Await(this, [&] { return *done; }, std::min(end_, scheduler_.now() + seconds(1)));
    once();
  }

  void KeepDown() {
    victim_.KeepDown();
    Last();
    victim_.LetUp();
  }

  void FreezeWithClockAt(double rate) {
    Process* process = nullptr;
    AtSomeStep([&] {
      process = &victim_.process();
      process->Freeze();
      process->SetClockRate(rate);
    });
    Last();
    process->SetClockRate(1);
    process->Thaw();
  }

  void Cut(const Paths& paths) {
    Note(Text(paths));
    for (const Network::Path& path : paths) network_.Cut(path);
    Last();
    for (const Network::Path& path : paths) network_.Mend(path);
  }

  template <typename Request>
  void Ask(const Request& request) {
    CallAnyNode([request](Node& node) { return node.Admin(request).status(); });
  }

  // It does not wait for the answer.
  void CallAnyNode(std::function<absl::Status(Node&)> call) {
    scheduler_.outside().StartThread(
        "operator", [&machine = deployment_.AnyMachine(), &timeline = timeline_, name = name_,
                     call = std::move(call)] {
          timeline.Note("operator", fmt::format("asks {} to {}", machine.name(), name));
          const absl::Status answer = machine.RunAdmin(call);
          timeline.Note("operator",
                        fmt::format("{} at {}: {}", name, machine.name(), answer.ToString()));
        });
  }

  Deployment& deployment_;
  const std::string name_;
  const Span end_;
  Scheduler& scheduler_ = deployment_.scheduler;
  Random& random_ = scheduler_.random();
  Network& network_ = deployment_.network;
  DatabaseHost& database_ = deployment_.database;
  Timeline& timeline_ = deployment_.timeline;
  Machine& victim_ = deployment_.AnyMachine();
  std::string what_;
};

struct FaultKind {
  const char* name;
  void (Strike::*strike)();
};

constexpr auto kFaultKinds = std::to_array<FaultKind>({
    {"kill", &Strike::Kill},
    {"power-loss", &Strike::LosePower},
    {"stop", &Strike::Terminate},
    {"freeze", &Strike::Freeze},
    {"suspend", &Strike::Suspend},
    {"overload", &Strike::Overload},
    {"cut-one-way", &Strike::CutOneWay},
    {"cut-both-ways", &Strike::CutBothWays},
    {"isolate", &Strike::Isolate},
    {"clog", &Strike::Clog},
    {"delay", &Strike::Delay},
    {"reset", &Strike::Reset},
    {"clock-drift", &Strike::DriftClock},
    {"clock-jump", &Strike::JumpClock},
    {"lost-answers", &Strike::LoseAnswers},
    {"database-away", &Strike::TakeDatabaseAway},
    {"database-back", &Strike::SetDatabaseBack},
    {"drain", &Strike::Drain},
    {"move", &Strike::Move},
    {"reload", &Strike::Reload},
});

// Strikes at random, on average once in `interval`.
void KeepStriking(Deployment& deployment, const FaultKind& kind, Span interval, Span end) {
  Scheduler& scheduler = deployment.scheduler;
  std::vector<Thread> strikes;
  for (;;) {
    const auto pause =
        std::chrono::floor<Span>(interval * -std::log1p(-scheduler.random().Fraction()));
    if (scheduler.now() + pause >= end) return;
    scheduler.Sleep(pause);
    strikes.emplace_back("strike", [&] {
      const Span start = scheduler.now();
      Strike strike(deployment, kind.name, end);
      (strike.*kind.strike)();
      if (!strike.what().empty() && scheduler.now() > start)
        deployment.timeline.Note("MENDED", fmt::format("{}: {}", kind.name, strike.what()));
    });
  }
}

}  // namespace

std::vector<std::string_view> FaultNames() {
  std::vector<std::string_view> names(kFaultKinds.size());
  std::ranges::transform(kFaultKinds, names.begin(), &FaultKind::name);
  return names;
}

// A seed with few kinds of fault goes deeper into each than one with all would.
void InjectFaults(Deployment& deployment, Span span) {
  Scheduler& scheduler = deployment.scheduler;
  const Span end = scheduler.now() + span;
  const double share = scheduler.random().Between(0.1, 0.6);
  std::vector<Thread> sources;
  for (const FaultKind& kind : kFaultKinds) {
    if (!scheduler.random().Chance(share)) continue;
    const Span interval = scheduler.RandomSpan(seconds(4), seconds(30));
    sources.emplace_back("faults",
                         [&, interval] { KeepStriking(deployment, kind, interval, end); });
  }
  scheduler.Sleep(span);
}

}  // namespace umwelt::sim
