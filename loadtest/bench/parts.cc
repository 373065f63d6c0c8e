// What messages, channels, instances and a service's index cost, on 3 nodes.
#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "loadtest/bench/benchmarks.h"
#include "loadtest/bench/nodes.h"
#include "loadtest/bots/bot_pool.h"
#include "loadtest/bots/encoded_fields.h"

namespace umwelt::load {
namespace {

constexpr int kPartsNodes = 3;
constexpr int kPartsSeconds = 15;

struct StampedLoad {
  std::string verb;
  int bots = 0;
  // The first of the bots.
  int senders = bots;
  int per_second = 0;
  // How many bots should get each stamp.
  int deliveries = 1;
};

std::string StampBotName(int bot) { return fmt::format("bot-{}", bot); }

// Each command has the time that it was due, which comes to some bots in a note, a line or speech.
class StampScenario final : public Scenario, BotBehaviour {
 public:
  StampScenario(const Nodes& nodes, int bots, const std::vector<std::string>& places)
      : nodes_(nodes), has_view_(bots), pool_(nodes.target().servers, bots, *this, recorder) {
    std::vector<BotAccount> accounts(bots);
    for (int bot = 0; bot < bots; ++bot)
      accounts[bot] = {StampBotName(bot), places[bot % places.size()]};
    const auto tokens = OrThrow(OrThrow(BotAdmin::Open(nodes.target())).ProvisionAll(accounts));
    for (int bot = 0; bot < bots; ++bot) pool_.Join(bot, tokens[bot]);
    AwaitBots("bots to join", [this] { return std::ranges::count(has_view_, false); });
    // Its result follows every percept that the other bots' arrival has caused.
    for (int bot = 0; bot < bots; ++bot) pool_.Send(bot, MakeOrder("inventory"), std::nullopt);
    AwaitBots("commands to be answered", [this] { return pool_.waiting(); });
  }

  v1::LoadReport Measure(const StampedLoad& load, Schedule schedule) {
    load_ = load;
    recorder = Recorder();
    schedule.interval =
        std::chrono::nanoseconds(std::chrono::seconds(load.senders)) / load.per_second;
    ServerMonitor monitor = nodes_.Monitor();
    return monitor.Complete(Run("parts", schedule, monitor));
  }

 private:
  void AwaitBots(const std::string& what, const std::function<int()>& remaining) {
    const absl::Status status = pool_.Await(what, remaining);
    Require(status.ok(), status.ToString());
  }

  int size() const override { return load_.senders; }
  void TakeTurn(int bot, Instant due) override {
    const std::string words = fmt::format("{} {}", due.time_since_epoch().count(),
                                          StampBotName((bot + 1) % pool_.size()));
    pool_.Send(bot, MakeOrder(load_.verb, words), due);
    recorder.Expect(load_.deliveries);
    outstanding_ += load_.deliveries;
  }
  void Poll(Instant until) override { pool_.Poll(until); }
  void FillSample(v1::LoadSample& sample) const override {
    pool_.FillSample(sample, SteadyClock::now());
  }
  bool AllArrived() const override { return pool_.waiting() == 0 && outstanding_ == 0; }
  void CountLosses() override {
    pool_.CountLosses();
    if (outstanding_ > 0) recorder.AddLoss(outstanding_, "stamps did not come");
    if (outstanding_ < 0) recorder.AddError("stamps came twice");
    outstanding_ = 0;
  }

  void OnPercept(int bot, std::string_view encoded, Instant now) override {
    const auto percept = Decode<v1::Percept>(encoded);
    if (percept.view().last()) has_view_[bot] = true;
    for (const std::string_view words :
         {percept.note().data().text(), percept.chat().words(), percept.event().words()}) {
      Instant::rep due = 0;
      if (!absl::SimpleAtoi(std::string(words.substr(0, words.find(' '))), &due)) continue;
      recorder.Delivered(Instant(Instant::duration(due)), now);
      --outstanding_;
    }
  }

  void OnResult(int /*bot*/, const PendingCommand& /*sent*/, const v1::Result& result) override {
    if (result.outcome() != v1::OUTCOME_OK) recorder.AddError(result.message());
  }

  const Nodes& nodes_;
  std::vector<bool> has_view_;
  StampedLoad load_;
  int64_t outstanding_ = 0;
  BotPool pool_;
};

class PartsBench {
 public:
  PartsBench(const BenchOptions& options, BenchResults& results)
      : options_(options), results_(results) {}

  void Messages() {
    constexpr int kRate = 2000;
    const Nodes nodes = NewNodes();
    StampScenario bots(nodes, 400, regions_);
    const v1::LoadReport run =
        Measure("Messages", bots, {.verb = "ping", .bots = 400, .per_second = kRate});
    results_.AtLeast(0.99 * kRate, "Messages a second",
                     Sum(run, &v1::LoadSample::deliveries) / run.samples_size());
    results_.AtMost(100, "From a command to the recipient's client, p99", run.delivery_p99_ms(),
                    "ms");
  }

  void Channel() {
    constexpr int kListeners = 2000;
    const Nodes nodes = NewNodes();
    StampScenario bots(nodes, kListeners, {"hall"});
    const auto cost_of = [&](const std::string& label, const char* verb) {
      const v1::LoadReport run = Measure(label, bots, {verb, kListeners, 20, 10, kListeners});
      const double cost = 1000 * Mean(run, &v1::ServerSample::cpu_seconds) / 10;
      results_.Report(label + ": CPU", cost, "ms");
      return cost;
    };
    const double in_room = cost_of("A line to 2,000 in a room", "say");
    results_.AtMost(1, "A channel against a room",
                    cost_of("A line to 2,000 on a channel", "ooc") / in_room, "x");
  }

  void Instances() {
    constexpr int kSeconds = 48;
    const Nodes nodes = NewNodes();
    StampScenario bots(nodes, 105, regions_);
    const v1::LoadReport run =
        Measure("Instances", bots, {.verb = "delve", .bots = 105, .per_second = 105}, kSeconds);
    const int quarter = run.samples_size() / 4;
    results_.Report("Instances opened", run.deliveries());
    results_.AtMost(50, "From a command to arriving in a new one, p50", run.delivery_p50_ms(),
                    "ms");
    results_.Report("The same, p99", run.delivery_p99_ms(), "ms");
    results_.AtMost(
        1.05, "Memory in the last quarter against the second",
        PeakMb(SliceOf(run, 3 * quarter, 4 * quarter)) / PeakMb(SliceOf(run, quarter, 2 * quarter)),
        "x");
  }

  void Ranks() {
    constexpr int kRate = 100;
    const Nodes nodes = NewNodes();
    StampScenario bots(nodes, kRate, regions_);
    // Each adds 100 entries.
    const v1::LoadReport filling =
        bots.Measure({.verb = "enrol", .bots = kRate, .per_second = kRate}, {.seconds = 10});
    results_.Report("Entries in the index", 100 * filling.deliveries());
    const v1::LoadReport run =
        Measure("Ranks", bots, {.verb = "rank", .bots = kRate, .per_second = kRate});
    results_.AtMost(5, "CPU to change a score and send its rank",
                    1000 * Mean(run, &v1::ServerSample::cpu_seconds) / kRate, "ms");
    results_.Report("From a command to its rank, p50", run.delivery_p50_ms(), "ms");
  }

 private:
  Nodes NewNodes() const { return {options_, SourcePath("loadtest/bench/world"), kPartsNodes}; }

  v1::LoadReport Measure(const std::string& label, StampScenario& bots, const StampedLoad& load,
                         int seconds = kPartsSeconds) {
    v1::LoadReport run = bots.Measure(load, options_.MakeSchedule({}, seconds));
    results_.AddRun(label, run);
    results_.AtMost(0, label + ": lost, or in error", run.lost() + run.errors());
    return run;
  }

  const BenchOptions& options_;
  BenchResults& results_;
  const std::vector<std::string> regions_ = {"a", "b", "c", "d", "e", "f"};
};

}  // namespace

void BenchParts(const BenchOptions& options, const std::set<std::string>& parts,
                BenchResults& results) {
  if (!PrivatePostgres::Installed()) return results.Skip("PostgreSQL's server is not installed");
  PartsBench bench(options, results);
  if (parts.contains("messages")) bench.Messages();
  if (parts.contains("channel")) bench.Channel();
  if (parts.contains("instances")) bench.Instances();
  if (parts.contains("ranks")) bench.Ranks();
}

}  // namespace umwelt::load
