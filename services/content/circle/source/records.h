// A CircleMUD or tbaMUD world as its files give it.
#pragma once

#include <array>
#include <bitset>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/files/problems.h"

namespace umwelt::circle {

using content::SourceLocation;

// tbaMUD writes four fields of 32. The letter a is bit 0.
using Flags = std::bitset<128>;

constexpr size_t Bit(char letter) { return letter - 'a'; }

inline constexpr size_t kRoomDark = Bit('a');
inline constexpr size_t kRoomNoMobs = Bit('c');
inline constexpr size_t kRoomIndoors = Bit('d');
inline constexpr size_t kRoomSoundproof = Bit('f');
inline constexpr size_t kRoomTunnel = Bit('i');
inline constexpr size_t kMobStaysPut = Bit('b');
inline constexpr size_t kMobScavenges = Bit('c');
inline constexpr size_t kMobAggressive = Bit('f');
inline constexpr size_t kMobStaysInZone = Bit('g');
inline constexpr size_t kMobWimpy = Bit('h');
inline constexpr size_t kMobAggressiveToNeutral = Bit('k');
inline constexpr size_t kMobHoldsGrudges = Bit('l');
inline constexpr size_t kMobCannotBeCharmed = Bit('n');
inline constexpr size_t kMobBlind = Bit('a');
inline constexpr size_t kMobInvisible = Bit('b');
inline constexpr size_t kMobSeesInvisible = Bit('d');
inline constexpr size_t kMobSensesMagic = Bit('e');
inline constexpr size_t kMobSensesLife = Bit('f');
inline constexpr size_t kMobInfravision = Bit('k');
inline constexpr size_t kObjectGlows = Bit('a');
inline constexpr size_t kObjectHums = Bit('b');
inline constexpr size_t kObjectInvisible = Bit('f');
inline constexpr size_t kObjectMagic = Bit('g');
inline constexpr size_t kWearTake = Bit('a');
// From the finger to the wrist. The rest are for wielding and holding.
inline constexpr Flags kWearOnBody{0b1'1111'1111'1110};

inline constexpr int kSectorInside = 0;
inline constexpr int kSectorCity = 1;

inline constexpr int kTypeLight = 1;
inline constexpr int kTypeWeapon = 5;
inline constexpr int kTypeContainer = 15;
inline constexpr int kTypeDrink = 17;
inline constexpr int kTypeKey = 18;
inline constexpr int kTypeFood = 19;

// By an object's type.
inline constexpr auto kTypeNames = std::to_array<std::string_view>(
    {"UNDEFINED", "LIGHT",    "SCROLL", "WAND", "STAFF", "WEAPON", "FIREWEAPON", "MISSILE",
     "TREASURE",  "ARMOR",    "POTION", "WORN", "OTHER", "TRASH",  "TRAP",       "CONTAINER",
     "NOTE",      "DRINKCON", "KEY",    "FOOD", "MONEY", "PEN",    "BOAT",       "FOUNTAIN"});

inline constexpr std::array<std::string_view, 10> kDirections = {
    "north", "east",      "south",     "west",      "up",
    "down",  "northwest", "northeast", "southeast", "southwest"};

struct Extra {
  SourceLocation source;
  std::string keywords;
  std::string text;
};

struct Exit {
  SourceLocation source;
  std::string description;
  std::string keywords;
  // 0 for none. 2 and 4 cannot be picked, and 3 and 4 are hidden.
  int door = 0;
  int key = -1;
  int to = -1;
};

struct Record {
  SourceLocation source;
  int number = 0;
  std::vector<int> triggers;
};

struct Room : Record {
  std::string name;
  std::string description;
  Flags flags;
  int sector = 0;
  // By direction.
  std::map<int, Exit> exits;
  std::vector<Extra> extras;
};

// What mobs and objects both have.
struct Prototype : Record {
  std::string keywords;
  std::string short_name;
  std::string line;
};

struct Mob : Prototype {
  std::string description;
  Flags actions;
  // In CircleMUD's numbering, which tbaMUD's files are one bit above.
  Flags affects;
  int alignment = 0;
  // The means of its dice.
  double health = 0;
  double damage = 0;
  int gold = 0;
  int position = 0;
  int usual_position = 0;
  int sex = 0;
  // The "Key: value" lines of the longer form.
  std::vector<std::string> abilities;
};

struct Object : Prototype {
  std::string action_text;
  int type = 0;
  Flags effects;
  Flags wear;
  Flags affects;
  std::array<int, 4> values{};
  int weight_pounds = 0;
  int cost = 0;
  int rent = 0;
  int level = 0;
  int timer = 0;
  std::vector<Extra> extras;
  bool has_bonuses = false;
};

struct Reset {
  SourceLocation source;
  char command = 0;
  // The command runs only if the one before it did.
  bool conditional = false;
  std::array<int, 3> arguments{};
};

struct Zone : Record {
  std::string name;
  std::string builders;
  int bottom = 0;
  int top = 0;
  int lifespan_minutes = 0;
  // 0 for never reset, 1 for only when empty of players, 2 for always.
  int mode = 0;
  // tbaMUD's flags and levels.
  std::vector<std::string> options;
  std::vector<Extra> comments;
  std::vector<Reset> resets;
};

struct Shop {
  int keeper = 0;
  // The objects that it never runs out of.
  std::vector<int> products;
  // The types of object that it buys.
  std::vector<int> types;
  // What it charges and pays, as factors on an object's cost.
  double charges = 1;
  double pays = 1;
};

// Each by its number.
struct Records {
  std::map<int, Room> rooms;
  std::map<int, Mob> mobs;
  std::map<int, Object> objects;
  std::map<int, Zone> zones;
  // By its keeper's number.
  std::map<int, Shop> shops;
  // Some record has tbaMUD's form, so an @ in a text begins a colour code.
  bool tba = false;
  // What each Source points into.
  std::deque<std::string> file_names;
};

}  // namespace umwelt::circle
