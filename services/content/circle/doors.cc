#include "services/content/circle/doors.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace umwelt::circle {
namespace {

constexpr std::array<int, kDirections.size()> kOpposite = {2, 3, 0, 1, 5, 4, 8, 9, 6, 7};
// tbaMUD's unsigned way of writing -1.
constexpr int kNoObject = 65535;

const Exit& ExitAt(const Records& records, Side side) {
  return records.rooms.at(side.first).exits.at(side.second);
}

bool IsDoorTo(const Room& room, int direction, int to) {
  const auto exit = room.exits.find(direction);
  return exit != room.exits.end() && exit->second.door != 0 && exit->second.to == to;
}

// The exit in the opposite direction, or else any other exit back that has no opposite of its own.
std::optional<Side> FindOtherSide(const Room& here, int direction, const Room& there,
                                  const std::set<Side>& taken) {
  const auto free = [&](int back) {
    return IsDoorTo(there, back, here.number) && !taken.contains({there.number, back});
  };
  if (free(kOpposite[direction])) return Side{there.number, kOpposite[direction]};
  for (const auto& [back, exit] : there.exits) {
    if (free(back) && !IsDoorTo(here, kOpposite[back], there.number))
      return Side{there.number, back};
  }
  return std::nullopt;
}

void MergeSides(Door& door, const Records& records, const InitialState& initial,
                Warnings& warnings) {
  for (const Side& side : door.sides) {
    const Exit& exit = ExitAt(records, side);
    door.keywords += exit.keywords + ' ';

    const auto set = initial.doors.find(side);
    const DoorState state = set == initial.doors.end() ? DoorState::kOpen : set->second;
    if (side != door.sides.front() && state != door.state) {
      warnings.Count(exit.source, "doors whose sides begin in different states take the more shut");
    }
    door.state = std::max(door.state, state);

    const std::optional<int> key = FindKey(exit.key, exit.source, records, warnings);
    if (key && door.key && key != door.key) {
      warnings.Add(exit.source, fmt::format("this door takes its other side's key, {}, and not {}",
                                            *door.key, *key));
    }
    if (!door.key) door.key = key;
  }
  const SourceLocation source = ExitAt(records, door.sides.front()).source;
  if (door.sides.size() == 1) warnings.Count(source, "doors have only one side, as in the source");
  if (door.state == DoorState::kLocked && !door.key) {
    warnings.Count(source, "doors are locked and have no key, so they stay shut");
  }
}

}  // namespace

std::vector<Door> PairDoors(const Records& records, const InitialState& initial,
                            Warnings& warnings) {
  std::vector<Door> doors;
  std::set<Side> taken;
  for (const auto& [number, room] : records.rooms) {
    for (const auto& [direction, exit] : room.exits) {
      const auto there = records.rooms.find(exit.to);
      if (exit.door == 0 || there == records.rooms.end()) continue;
      if (!taken.emplace(number, direction).second) continue;
      Door door{.sides = {{number, direction}}};
      if (const std::optional<Side> other = FindOtherSide(room, direction, there->second, taken)) {
        taken.insert(*other);
        door.sides.push_back(*other);
      }
      MergeSides(door, records, initial, warnings);
      doors.push_back(std::move(door));
    }
  }
  return doors;
}

std::optional<int> FindKey(int number, SourceLocation lock, const Records& records,
                           Warnings& warnings) {
  const auto object = records.objects.find(number);
  // Builders write 0 for none, although there may be an object 0.
  if (object != records.objects.end() && (number != 0 || object->second.type == kTypeKey)) {
    return number;
  }
  if (number > 0 && number != kNoObject) {
    warnings.Add(lock, fmt::format("this lock has no key, because there is no object {}", number));
  }
  return std::nullopt;
}

}  // namespace umwelt::circle
