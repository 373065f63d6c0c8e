// A creature's brain: two hemispheres, each an ordered list of feedback loops.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/mind/cycle.h"
#include "actors/rules/mind/goal_filters.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

enum class Side { kLeft, kRight };

class Brain {
 public:
  // Each side begins with the Remember and Decision loops.
  Brain(const World& world, const v1::Kind& kind, const v1::BrainState& state,
        ScriptCondition script_holds = nullptr);

  void Add(Side side, Loop loop);
  void Kill(Side side) { hemisphere(side).alive = false; }

  // Runs the right side, then the left, and returns the proposal with the highest weight. Nothing
  // is decided if either side is dead.
  std::optional<Decision> Think(const BrainInput& input, Time now, Random& random);

  // The traces of the dialog heard since the last call. See ApplyEvent.
  std::vector<v1::DialogTrace> TakeTraces() { return std::exchange(traces_, {}); }

  const Memory& memory(Side side) const {
    return side == Side::kLeft ? left_.memory : right_.memory;
  }
  MindState& mind() { return mind_; }
  // Rises whenever there is something new to save.
  uint64_t version() const {
    return left_.memory.version() + right_.memory.version() + mind_version_;
  }

  v1::BrainState Save() const;
  v1::MindReport Report() const;

 private:
  // The part of a Decision that is kept for operators. A whole one is three times the size.
  struct Proposal {
    std::string title;
    double weight;
    bool won;
    std::unique_ptr<const v1::Order> order;
  };

  struct Hemisphere {
    bool alive = true;
    std::vector<Loop> loops;
    Memory memory;
    std::vector<Proposal> proposals;
  };

  Hemisphere& hemisphere(Side side) { return side == Side::kLeft ? left_ : right_; }
  void TakeInput(const BrainInput& input, Millis elapsed, Random& random);
  void Explain(Decision& decision);
  void ShowFeeling();
  static void RecordProposals(std::vector<Decision>& decisions, const Decision* winner,
                              Hemisphere& side);
  void Report(const Hemisphere& side, v1::MindReport::Hemisphere& report) const;

  Hemisphere left_, right_;
  MindState mind_;
  ScriptCondition script_holds_;
  uint64_t mind_version_ = 0;
  uint64_t cycles_ = 0;
  Time last_cycle_time_;
  std::string last_verb_;
  std::vector<v1::DialogTrace> traces_;
  // The latest motive. One that is acted on again and again has one entry.
  struct {
    uint64_t hash = 0;
    uint64_t entry = 0;
    Age acted_on{0};
  } motive_;
  // Whether anything in the world can sense feelings, and the last that the Place was told of.
  const bool feelings_show_;
  std::string_view feeling_;

  // For operators.
  std::shared_ptr<const Scene> scene_;
  std::vector<GoalSelection> selections_;
};

}  // namespace umwelt
