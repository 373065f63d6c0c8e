// Assigns each bot a Place. A bot takes an exit only if that leaves the map as well covered: as a
// rule, a neighbour comes the other way in the same moment.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/core/random.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt::load {

class MapCoverage {
 public:
  struct Step {
    int bot;
    std::string direction;
  };

  // Whether the bot is out of reach of that exit.
  using IsFar = std::function<bool(const Step&)>;

  // Spreads the bots evenly. Each is absent until `MarkPresent`. Keeps a reference to `survey`.
  MapCoverage(const v1::SurveyResponse& survey, int bots);

  const v1::PlaceSurvey& AssignedPlace(int bot) const {
    return survey_.places(bots_[bot].assigned);
  }
  // The bot is in its assigned Place, and is not moving.
  bool free(int bot) const { return bots_[bot].free; }
  int occupied() const { return occupied_; }

  // The bot's step, then any neighbour's. Empty if no exit will do.
  std::vector<Step> PlanMove(
      int bot, Random& random, const std::function<bool(int)>& is_willing,
      const IsFar& is_far = [](const Step&) { return false; });
  // Returns a bot whose partner has moved without it, and which must now be teleported.
  std::optional<int> FinishMove(int bot, bool moved);
  // Before `FinishMove`: nobody is to try that exit again.
  void BlockExit(int bot) { bots_[bot].exit->blocked = true; }

  // An absent bot covers no Place, until it is present in its assigned one again.
  void MarkAbsent(int bot);
  void MarkPresent(int bot);

 private:
  static constexpr int kNowhere = -1;
  static constexpr int kNobody = -1;

  struct Exit {
    std::string direction;
    int to = 0;
    bool blocked = false;
  };
  struct PlaceState {
    std::vector<Exit> exits;
    std::vector<int> assigned;
    int present = 0;
  };
  struct BotState {
    int assigned = 0;
    int at = kNowhere;
    bool free = false;
    // During a move: its exit, until the result arrives, and the bot that comes the other way.
    Exit* exit = nullptr;
    int partner = kNobody;
  };

  Exit* ExitBetween(int from, int to);
  Step StartMove(int bot, Exit& exit, int partner);
  void Assign(int bot, int place);
  void Move(int bot, int place);

  const v1::SurveyResponse& survey_;
  std::vector<PlaceState> places_;
  std::vector<BotState> bots_;
  int occupied_ = 0;
};

}  // namespace umwelt::load
