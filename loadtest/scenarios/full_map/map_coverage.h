// Which bot is to be in which Place. A bot takes an exit only if that leaves the map as well
// covered: as a rule, a neighbour comes the other way in the same moment.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/core/random.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt::load {

class Cover {
 public:
  struct Step {
    int bot;
    std::string direction;
  };

  // Spreads the bots evenly. They are absent until they `Return`. The survey must outlast this.
  Cover(const v1::SurveyResponse& survey, int bots);

  const v1::PlaceSurvey& PostOf(int bot) const { return survey_.places(members_[bot].post); }
  // It is at its post, and on no trip.
  bool free(int bot) const { return members_[bot].free; }
  int occupied() const { return occupied_; }

  // The bot's step, then any neighbour's. Empty if no exit will do.
  std::vector<Step> Depart(int bot, Random& random, const std::function<bool(int)>& is_willing);
  // Gives a bot that has been left behind, and needs an operator's hand to reach its post.
  std::optional<int> Conclude(int bot, bool moved);
  // Before `Conclude`: nobody is to try that exit again.
  void Bar(int bot) { members_[bot].way->barred = true; }

  // It is not known to be anywhere, until it has been put at its post.
  void Absent(int bot);
  void Return(int bot);

 private:
  static constexpr int kNowhere = -1;
  static constexpr int kNobody = -1;

  struct Way {
    std::string direction;
    int to = 0;
    bool barred = false;
  };
  struct Spot {
    std::vector<Way> ways;
    std::vector<int> posted;
    int present = 0;
  };
  struct Member {
    int post = 0;
    int at = kNowhere;
    bool free = false;
    // On a trip: its exit, until the result, and who comes the other way.
    Way* way = nullptr;
    int partner = kNobody;
  };

  Way* WayBetween(int from, int to);
  Step SetOff(int bot, Way& way, int partner);
  void Post(int bot, int place);
  void Move(int bot, int place);

  const v1::SurveyResponse& survey_;
  std::vector<Spot> spots_;
  std::vector<Member> members_;
  int occupied_ = 0;
};

}  // namespace umwelt::load
