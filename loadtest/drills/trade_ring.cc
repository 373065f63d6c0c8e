#include "loadtest/drills/crowd.h"

#include <algorithm>
#include <map>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "loadtest/drills/truth.h"
#include "loadtest/harness/process.h"

namespace umwelt::drill {
namespace {

// Several are alike, so that a trade that is made twice moves two.
constexpr const char* kCommonWare = "token";
constexpr int kCommonWaresPerRegion = 3;

bots::Stock OpeningStock() {
  bots::Stock stock = {{{"courier", "parcel"}, 1}};
  for (const Region& region : kRegions) {
    stock[{region.places[0], region.keepsake}] = 1;
    stock[{region.places[0], region.gem}] = 1;
    stock[{region.places[0], kCommonWare}] = kCommonWaresPerRegion;
  }
  return stock;
}

}  // namespace

Crowd::Crowd(const Deployment& deployment, unsigned seed) : deployment_(deployment) {
  deployment.AwaitSpread(1);
  const std::vector<std::string> traders = {"tinker", "tailor", "soldier",
                                            "sailor", "beggar", "thief"};
  std::vector<std::string> ring;
  std::vector<std::string> wares = {kCommonWare};
  std::mt19937 seeds(seed);
  for (const Region& region : kRegions) {
    ring.insert(ring.end(), region.places.begin(), region.places.end());
    wares.emplace_back(region.gem);
    Add(Member::Part::kKeeper, {region.keeper, {region.places[0]}, {region.keepsake}}, seeds());
  }
  for (const std::string& name : traders) {
    Add(Member::Part::kTrader, {name, ring, wares, traders, /*talks=*/true}, seeds());
  }
  Add(Member::Part::kCourier, {"courier", ring}, seeds());
  AwaitRest();
}

void Crowd::Add(Member::Part part, bots::Role role, unsigned seed) {
  v1::IssueTokenRequest request;
  request.set_name(role.name);
  request.set_kind(role.name);
  const auto issued = Must(deployment_.admin().Call<v1::IssueTokenResponse>("IssueToken", request));
  members_.push_back({part, bots::Trader(std::move(role), seed), issued.token()});
  Enter(members_.back(), 0);
}

Member& Crowd::operator[](const std::string& name) {
  return *std::ranges::find(members_, name, &Member::name);
}

void Crowd::Enter(Member& member, int entrance) {
  member.bot.reset();
  member.entrance = entrance;
  member.bot = Must(bots::Bot::Start(
      {.endpoint = {deployment_.Entrance(entrance)}, .token = member.token}, member.habit));
  AwaitRest();
}

void Crowd::SpreadTraders() {
  int entrance = 0;
  for (Member& member : members_) {
    if (member.part == Member::Part::kTrader) Enter(member, entrance++ % int{kRegions.size()});
  }
}

std::vector<bots::Trader> Crowd::Habits() const {
  std::vector<bots::Trader> habits;
  for (const Member& member : members_) habits.push_back(member.habit);
  return habits;
}

void Crowd::GoBackTo(const std::vector<bots::Trader>& habits) {
  auto habit = habits.begin();
  for (Member& member : std::exchange(members_, {})) {
    member.bot.reset();
    members_.push_back({member.part, *habit++, member.token});
    Enter(members_.back(), member.entrance);
  }
}

void Crowd::Play() {
  for (const Member& member : members_) {
    if (member.part != Member::Part::kCourier) member.bot->Play();
  }
}

void Crowd::Rest() {
  for (const Member& member : members_) member.bot->Rest();
}

void Crowd::AwaitRest() const {
  AwaitEach("has every result", [](const Member& member) { return member.bot->resting(); });
}

void Crowd::AwaitKeepers(int successes) const {
  std::map<std::string, int> goals;
  for (const Member& member : members_) {
    goals[member.name()] = member.bot->experience().successes + successes;
  }
  AwaitEach("can play", [&](const Member& member) {
    return member.part != Member::Part::kKeeper ||
           member.bot->experience().successes >= goals.at(member.name());
  });
}

void Crowd::AwaitBustle() const {
  constexpr int kSuccesses = 10;
  std::map<std::string, bots::Experience> before;
  for (const Member& member : members_) before[member.name()] = member.bot->experience();
  AwaitEach("can play", [&](const Member& member) {
    return member.part == Member::Part::kCourier ||
           member.bot->experience().successes >= before.at(member.name()).successes + kSuccesses;
  });
  AwaitEach("hears through the window", [&](const Member& member) {
    return member.part != Member::Part::kKeeper ||
           member.bot->experience().overheard > before.at(member.name()).overheard;
  });
}

void Crowd::AwaitEach(const std::string& what,
                      const std::function<bool(const Member&)>& done) const {
  for (const Member& member : members_) {
    Await(fmt::format("the {} {}", member.name(), what), [&] {
      const absl::Status status = member.bot->status();
      if (status.ok()) return done(member);
      throw std::runtime_error(fmt::format("the {} gave up: {}", member.name(), status.ToString()));
    });
  }
}

int Crowd::Results() const {
  int results = 0;
  for (const Member& member : members_) results += member.bot->experience().results;
  return results;
}

std::chrono::duration<double> Crowd::LongestPause() const {
  std::chrono::steady_clock::duration longest{};
  for (const Member& member : members_) {
    if (member.part != Member::Part::kKeeper) continue;
    longest = std::max(longest, member.bot->experience().longest_wait);
  }
  return longest;
}

void Crowd::Forget() {
  for (const Member& member : members_) member.bot->Forget();
}

std::vector<std::string> Crowd::Check() const {
  std::vector<bots::Record> records;
  for (const Member& member : members_) records.push_back(member.habit.record());

  const Stored stored = ReadStore(deployment_.store());
  std::vector<std::string> findings =
      bots::Discrepancies(OpeningStock(), records, bots::CensusOf(stored.rows));
  findings.insert(findings.end(), stored.problems.begin(), stored.problems.end());
  if (!findings.empty()) return findings;

  const bots::Census running = bots::CensusOf(InspectPlaces(deployment_.admin()));
  for (const std::string& finding : bots::Discrepancies(OpeningStock(), records, running)) {
    findings.push_back(finding + " (in memory, though the store is right)");
  }
  if (!findings.empty()) return findings;

  for (const Member& member : members_) {
    if (member.part != Member::Part::kKeeper) continue;
    const Sights beyond = BeyondWindow(member.habit.record().place, running);
    if (Eventually([&] { return ShownByWindow(member.bot->scene()) == beyond; })) continue;
    findings.push_back(
        fmt::format("out of date: the {}'s window shows {}, instead of {}", member.name(),
                    fmt::join(ShownByWindow(member.bot->scene()), " "), fmt::join(beyond, " ")));
  }
  return findings;
}

}  // namespace umwelt::drill
