#include "services/content/circle/unsupported.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/circle/bulk_estimates.h"

namespace umwelt::circle {
namespace {

using Names = std::span<const std::string_view>;

// The names that CircleMUD's editors show.
constexpr auto kRoomFlagNames = std::to_array<std::string_view>(
    {"DARK", "DEATH", "NOMOB", "INDOORS", "PEACEFUL", "SOUNDPROOF", "NOTRACK", "NOMAGIC", "TUNNEL",
     "PRIVATE", "GODROOM", "HOUSE", "HOUSE_CRASH", "ATRIUM", "OLC", "BFS_MARK"});
constexpr auto kActionNames = std::to_array<std::string_view>(
    {"SPEC", "SENTINEL", "SCAVENGER", "ISNPC", "AWARE", "AGGRESSIVE", "STAY_ZONE", "WIMPY",
     "AGGR_EVIL", "AGGR_GOOD", "AGGR_NEUTRAL", "MEMORY", "HELPER", "NOCHARM", "NOSUMMON", "NOSLEEP",
     "NOBASH", "NOBLIND"});
constexpr auto kAffectNames = std::to_array<std::string_view>(
    {"BLIND",       "INVISIBLE", "DETECT_ALIGN", "DETECT_INVIS", "DETECT_MAGIC",
     "SENSE_LIFE",  "WATERWALK", "SANCTUARY",    "GROUP",        "CURSE",
     "INFRAVISION", "POISON",    "PROTECT_EVIL", "PROTECT_GOOD", "SLEEP",
     "NOTRACK",     "FLYING",    "SCUBA",        "SNEAK",        "HIDE"});
constexpr auto kEffectNames = std::to_array<std::string_view>(
    {"GLOW", "HUM", "NORENT", "NODONATE", "NOINVIS", "INVISIBLE", "MAGIC", "NODROP", "BLESS",
     "ANTI_GOOD", "ANTI_EVIL", "ANTI_NEUTRAL", "ANTI_MAGIC_USER", "ANTI_CLERIC", "ANTI_THIEF",
     "ANTI_WARRIOR", "NOSELL"});
constexpr auto kWearNames = std::to_array<std::string_view>(
    {"TAKE", "FINGER", "NECK", "BODY", "HEAD", "LEGS", "FEET", "HANDS", "ARMS", "SHIELD", "ABOUT",
     "WAIST", "WRIST", "WIELD", "HOLD"});

constexpr int kPositionStanding = 8;
constexpr int kLidPickproof = 2;

std::string NameIn(Names names, int64_t index) {
  if (index >= 0 && index < std::ssize(names)) return std::string(names[index]);
  return fmt::format("#{}", index);
}

// Counts what one record loses.
class LossCounter {
 public:
  LossCounter(const Record& record, Warnings& warnings)
      : source_(record.source), warnings_(warnings) {
    If(!record.triggers.empty(), "attached triggers");
  }

  void If(bool lost, std::string_view what, std::string_view variety = "") const {
    if (lost) warnings_.Count(source_, fmt::format("{} are not carried over", what), variety);
  }

  void OfFlags(Flags flags, std::string_view what, Names names,
               std::initializer_list<size_t> handled = {}) const {
    for (const size_t bit : handled) flags.reset(bit);
    for (int bit = 0; flags.any(); ++bit, flags >>= 1) {
      if (flags[0]) If(true, what, NameIn(names, bit));
    }
  }

 private:
  SourceLocation source_;
  Warnings& warnings_;
};

void ReportRoom(const Room& room, Warnings& warnings) {
  const LossCounter losses(room, warnings);
  losses.OfFlags(room.flags, "room flags", kRoomFlagNames,
                 {kRoomDark, kRoomNoMobs, kRoomIndoors, kRoomSoundproof, kRoomTunnel});
  losses.If(room.sector > kSectorCity, "sector types, beyond being outdoors,");
  for (const auto& [direction, exit] : room.exits) {
    losses.If(exit.door == 2 || exit.door == 4, "doors' pickproof marks");
  }
}

void ReportMob(const Mob& mob, Warnings& warnings) {
  const LossCounter losses(mob, warnings);
  losses.OfFlags(mob.actions, "mobs' action flags", kActionNames,
                 {kMobStaysPut, kMobScavenges, kMobAggressive, kMobStaysInZone, kMobWimpy,
                  kMobAggressiveToNeutral, kMobHoldsGrudges, kMobCannotBeCharmed});
  losses.OfFlags(mob.affects, "mobs' affects", kAffectNames,
                 {kMobBlind, kMobInvisible, kMobSeesInvisible, kMobSensesMagic, kMobSensesLife,
                  kMobInfravision});
  losses.If(true, "mobs' levels, skill, armour and experience");
  losses.If(mob.alignment != 0, "mobs' alignments");
  losses.If(!mob.abilities.empty(), "mobs' abilities");
  losses.If(mob.position != kPositionStanding || mob.usual_position != kPositionStanding,
            "mobs' positions other than standing");
  losses.If(mob.sex < 0 || mob.sex > 2, "sexes other than 0, 1 and 2");
}

void ReportObject(const Object& object, Warnings& warnings) {
  const LossCounter losses(object, warnings);
  const std::string type = NameIn(kTypeNames, object.type);
  if (object.type == kTypeContainer || object.type == kTypeFood || object.type == kTypeKey) {
    losses.If(object.type == kTypeContainer && (object.values[1] & kLidPickproof) != 0,
              "containers' pickproof marks");
    losses.If(object.type == kTypeFood, "foods' nourishment and poison");
  } else if (object.type != kTypeLight && object.type != kTypeWeapon && !IsVessel(object)) {
    losses.If(true, "object types and their values", type);
  }
  losses.OfFlags(object.effects, "objects' extra flags", kEffectNames,
                 {kObjectGlows, kObjectHums, kObjectInvisible, kObjectMagic});
  losses.OfFlags(object.wear, "the parts of the body that objects are worn or held on", kWearNames,
                 {kWearTake});
  losses.OfFlags(object.affects, "objects' affects", kAffectNames);
  losses.If(IsVessel(object) && object.values[3] != 0, "drinks' poisons");
  losses.If(object.rent != 0, "objects' rents");
  losses.If(object.level != 0 || object.timer != 0, "objects' levels and timers");
  losses.If(object.has_bonuses, "objects' bonuses");
  losses.If(!Trim(object.action_text).empty(), "objects' action texts");
}

void ReportZone(const Zone& zone, Warnings& warnings) {
  const LossCounter losses(zone, warnings);
  losses.If(std::ranges::any_of(zone.options,
                                [](const auto& word) { return word != "0" && word != "-1"; }),
            "zones' flags and levels");
  if (zone.mode != 0) {
    warnings.Count(zone.source,
                   "zones do not reset: objects and mobs respawn, but doors stay as they are");
  }
}

}  // namespace

void ReportUnsupported(const Records& records, Warnings& warnings) {
  for (const auto& [number, room] : records.rooms) ReportRoom(room, warnings);
  for (const auto& [number, mob] : records.mobs) ReportMob(mob, warnings);
  for (const auto& [number, object] : records.objects) ReportObject(object, warnings);
  for (const auto& [number, zone] : records.zones) ReportZone(zone, warnings);
}

}  // namespace umwelt::circle
