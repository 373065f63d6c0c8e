#include "services/content/circle/source/resets.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"

namespace umwelt::circle {
namespace {

constexpr int kMaxRespawnMinutes = 365 * 24 * 60;

class ResetRunner {
 public:
  ResetRunner(const Records& records, InitialState& initial, Warnings& warnings)
      : records_(records), initial_(initial), warnings_(warnings) {}

  void Run(const Zone& zone) {
    respawn_minutes_ =
        zone.mode == 0 ? 0 : std::clamp(zone.lifespan_minutes, 1, kMaxRespawnMinutes);
    last_mob_.reset();
    bool ran = false;
    for (const Reset& reset : zone.resets) {
      if (reset.conditional && !ran) {
        warnings_.Count(reset.source, "resets are skipped, as at boot, after one that did not run");
      } else {
        ran = Run(reset);
      }
    }
  }

 private:
  bool Run(const Reset& reset) {
    switch (reset.command) {
      case 'M':
      case 'O':
        return LoadInRoom(reset);
      case 'G':
      case 'E':
        return Give(reset);
      case 'P':
        return Put(reset);
      case 'D':
        return SetDoor(reset);
      case 'R':
        return Remove(reset);
      default:
        warnings_.Count(reset.source, "resets of triggers and variables are not carried over");
        return true;
    }
  }

  bool Refuse(const Reset& reset, std::string_view why) {
    warnings_.Add(reset.source, fmt::format("this {} command is left out: {}", reset.command, why));
    return false;
  }

  template <typename T>
  bool Exists(const Reset& reset, const std::map<int, T>& all, std::string_view noun, int number) {
    return all.contains(number) || Refuse(reset, fmt::format("there is no {} {}", noun, number));
  }

  // Makes the mob or object that a command names, if the world has room for another.
  std::optional<size_t> Make(const Reset& reset, int depth) {
    const bool is_mob = reset.command == 'M';
    const int number = reset.arguments[0];
    if (is_mob ? !Exists(reset, records_.mobs, "mob", number)
               : !Exists(reset, records_.objects, "object", number)) {
      return std::nullopt;
    }
    std::vector<size_t>& made = made_[{is_mob, number}];
    if (std::ssize(made) >= reset.arguments[1]) {
      warnings_.Count(reset.source, "resets are skipped, as at boot, because their max is reached");
      return std::nullopt;
    }
    initial_.things.push_back({is_mob, number, respawn_minutes_, depth});
    return made.emplace_back(initial_.things.size() - 1);
  }

  bool MakeInside(const Reset& reset, size_t holder) {
    const int depth = initial_.things[holder].depth + 1;
    if (depth > kMaxContainmentDepth) return Refuse(reset, "it nests things too deep");
    const std::optional<size_t> thing = Make(reset, depth);
    if (thing) initial_.things[holder].contents.push_back(*thing);
    return thing.has_value();
  }

  bool LoadInRoom(const Reset& reset) {
    const int room = reset.arguments[2];
    if (!Exists(reset, records_.rooms, "room", room)) return false;
    const std::optional<size_t> thing = Make(reset, 1);
    if (!thing) return false;
    initial_.rooms[room].push_back(*thing);
    if (reset.command == 'M') last_mob_ = thing;
    return true;
  }

  bool Give(const Reset& reset) {
    if (!last_mob_) return Refuse(reset, "no mob has been loaded");
    if (!MakeInside(reset, *last_mob_)) return false;
    if (reset.command == 'E') warnings_.Count(reset.source, "equipment is carried, not worn");
    return true;
  }

  bool Put(const Reset& reset) {
    const int number = reset.arguments[2];
    const std::vector<size_t>& made = made_[{false, number}];
    if (made.empty()) return Refuse(reset, fmt::format("no object {} has been loaded", number));
    if (!MakeInside(reset, made.back())) return false;
    if (initial_.holders.insert(number).second &&
        records_.objects.at(number).type != kTypeContainer) {
      warnings_.Add(reset.source,
                    fmt::format("object {} is made a container, to hold this", number));
    }
    return true;
  }

  bool SetDoor(const Reset& reset) {
    const auto [room, direction, state] = reset.arguments;
    if (!Exists(reset, records_.rooms, "room", room)) return false;
    const std::map<int, Exit>& exits = records_.rooms.at(room).exits;
    if (!exits.contains(direction)) return Refuse(reset, "the room has no such exit");
    if (state < 0 || state > static_cast<int>(DoorState::kLocked)) {
      return Refuse(reset, "a door's state is 0, 1 or 2");
    }
    if (exits.at(direction).door == 0) Refuse(reset, "the exit has no door");
    initial_.doors[{room, direction}] = static_cast<DoorState>(state);
    return true;
  }

  bool Remove(const Reset& reset) {
    const int room = reset.arguments[0];
    const int number = reset.arguments[1];
    if (!Exists(reset, records_.rooms, "room", room)) return false;
    warnings_.Count(reset.source, "R commands apply only once, at the start");
    std::vector<size_t>& here = initial_.rooms[room];
    const auto found = std::ranges::find_if(here, [&](size_t index) {
      return !initial_.things[index].is_mob && initial_.things[index].number == number;
    });
    if (found != here.end()) {
      Forget(*found);
      here.erase(found);
    }
    return true;
  }

  void Forget(size_t index) {
    const InitialState::Thing& thing = initial_.things[index];
    std::erase(made_[{thing.is_mob, thing.number}], index);
    for (const size_t inner : thing.contents) Forget(inner);
  }

  const Records& records_;
  InitialState& initial_;
  Warnings& warnings_;
  // Indexes of the things in the world, oldest first, by (is_mob, number).
  std::map<std::pair<bool, int>, std::vector<size_t>> made_;
  std::optional<size_t> last_mob_;
  int respawn_minutes_ = 0;
};

}  // namespace

InitialState RunResets(const Records& records, Warnings& warnings) {
  InitialState initial;
  ResetRunner runner(records, initial, warnings);
  for (const auto& [number, zone] : records.zones) runner.Run(zone);
  return initial;
}

}  // namespace umwelt::circle
