#include "actors/rules/mind/brain.h"

#include <algorithm>
#include <utility>

namespace umwelt {
namespace {

bool IsAtOrBeneath(std::string_view path, std::string_view root) {
  return path.starts_with(root) && (path.size() == root.size() || path[root.size()] == '.');
}

void RememberLoop(const Cycle& cycle) {
  const Scene& scene = *cycle.awareness.scene;
  cycle.memory.Set("here", scene.sees ? scene.place->key() : "");
  for (const Sensation& sensation : cycle.awareness.noticed) {
    if (!sensation.ended && !sensation.impression.what.empty())
      cycle.memory.Set("noticed", sensation.impression.what);
  }
  for (const EventPtr& event : cycle.awareness.events) {
    if (!event->words.empty() && !event->own()) cycle.memory.Set("heard", event->words);
  }
}

void DecisionLoop(const Cycle& cycle) { cycle.proposals.assign(1, {.title = "do nothing"}); }

}  // namespace

const Value* Memory::Find(std::string_view path) const {
  const auto found = values_.find(path);
  return found == values_.end() ? nullptr : &found->second;
}

std::optional<double> Memory::Number(std::string_view path) const {
  const double* number = std::get_if<double>(Find(path));
  return number == nullptr ? std::nullopt : std::optional(*number);
}

void Memory::Set(std::string_view path, const Value& value) {
  if (const Value* old = Find(path); old != nullptr && *old == value) return;
  values_.insert_or_assign(std::string(path), value);
  ++version_;
}

void Memory::CopyFrom(const Memory& other, std::string_view path) {
  version_ += std::erase_if(values_, [&](const auto& entry) {
    return IsAtOrBeneath(entry.first, path) && other.Find(entry.first) == nullptr;
  });
  for (const auto& [key, value] : other.values_) {
    if (IsAtOrBeneath(key, path)) Set(key, value);
  }
}

Brain::Brain() { left_.loops = right_.loops = {RememberLoop, DecisionLoop}; }

void Brain::Add(Side side, Loop loop) { hemisphere(side).loops.push_back(std::move(loop)); }

std::optional<Decision> Brain::Think(const Awareness& awareness, Time now, Random& random) {
  for (auto [side, other] : {std::pair(&right_, &left_), std::pair(&left_, &right_)}) {
    const Cycle cycle{awareness, now, random, side->memory, side->proposals, other->memory};
    for (const Loop& loop : side->loops) {
      if (side->alive) loop(cycle);
    }
  }
  if (!left_.alive || !right_.alive) return std::nullopt;

  // max_element gives the earliest of equals.
  const Decision& left = *std::ranges::max_element(left_.proposals, {}, &Decision::weight);
  const Decision& right = *std::ranges::max_element(right_.proposals, {}, &Decision::weight);
  const bool left_wins = left.weight >= right.weight;
  const Decision& winner = left_wins ? left : right;
  (left_wins ? left_ : right_).memory.Set("last_action", winner.title);
  return winner;
}

v1::BrainState Brain::Save() const {
  v1::BrainState state;
  for (const auto& [path, value] : left_.memory.all())
    *state.add_left() = MakeProperty(path, value);
  for (const auto& [path, value] : right_.memory.all()) {
    *state.add_right() = MakeProperty(path, value);
  }
  return state;
}

void Brain::Restore(const v1::BrainState& state) {
  for (const v1::Property& memory : state.left()) left_.memory.Set(memory.name(), ValueOf(memory));
  for (const v1::Property& memory : state.right())
    right_.memory.Set(memory.name(), ValueOf(memory));
}

}  // namespace umwelt
