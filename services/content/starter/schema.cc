#include "services/content/starter/schema.h"

#include <fmt/format.h>

namespace umwelt::content::schema {
namespace {

Shape SettingsShape() {
  return MapOf({
      {"beat", kQuantity, "How often creatures think. 1 s."},
      {"reach", kQuantity, "How far off a thing can be handled. 10 m."},
      {"perception_floor", kQuantity, "The least reception that is perceived at all."},
      {"attention", kQuantity, "The least reception that is noticed unasked."},
      {"day", kQuantity, "From one dawn to the next. 2 h."},
      {"daylight", kQuantity, "The intensity of the light of day."},
      {"twilight", kQuantity, "The intensity of the light at dawn and dusk."},
      {"moonlight", kQuantity, "The intensity of the light at night."},
      {"indoor_light", kQuantity, "The intensity of the light in a Place that is not dark."},
      {"exit_gain", kQuantity, "How much of a sound an open exit passes on."},
      {"door_gain", kQuantity, "How much of a sound a shut door passes on."},
      {"relay_floor", kQuantity, "A relay passes on no sound that would come out weaker."},
      {"doorway", Ref("area"), "The entrance of a door that states none."},
      {"draught", kQuantity, "What one drink takes."},
      {"heavy", kQuantity, "The share of a bearer's strength from which a thing feels heavy."},
      {"minds", Ref("mind_settings"), "What holds for all brains."},
  });
}

Shape PlayableShape() {
  return MapOf({
      {"kind", kText, "A creature that a player can be.", true},
      {"start", kText, "The Place where it begins.", true},
      {"kit", Ref("population"), "What it begins with."},
      {"death",
       MapOf({{"wakes", kText, "The Place where it wakes. By default its start."},
              {"with", Choice({"nothing", "kit", "belongings"}), "What it has then."}}),
       "What follows its death."},
  });
}

Shape PlacementShape() {
  return MapOf({
      {"kind", kText, "What is placed.", true},
      {"count", kQuantity, "How many."},
      {"name", kText, "In place of the kind's."},
      {"state", Ref("closure"), "In place of the kind's."},
      {"respawn", kQuantity, "How long until another appears, once it is taken, eaten or dead."},
      {"channel", kText, "Joins it to the other relays on this channel."},
      {"worn", kSwitch, "Whether the creature that has it wears it."},
      {"amount", kQuantity, "How much of a liquid or a gas."},
      {"contents", Ref("population"), "What it holds or carries, after its kind's own."},
      {"at", Ref("point"), "Where it stands, from the middle of the floor."},
      {"id", kText, "Keeps it itself when others of its kind are added above it."},
  });
}

Shape ExitShape() {
  return MapOf({
      {"to", kText, "The Place that it leads to.", true},
      {"door", kText, "A key under `doors`."},
      {"description", kText, "What looking that way tells."},
      {"entrance", Ref("area"), "The size of the opening."},
      {"hidden", kSwitch, "It works, but is not listed."},
      {"passes", Ref("gains"), "How much of each medium it passes on."},
      {"at", Ref("point"), "Where it is, from the middle of the floor."},
  });
}

Shape PlaceShape() {
  return MapOf({
      {"name", kText, "What a view is headed with. By default the key as a title."},
      {"description", kText, "What a view tells."},
      {"size", Ref("point"), "[width, depth] or [width, depth, height]. [7, 7, 3]."},
      {"exits", Entries(Either({kText, ExitShape()})), "By direction. An exit is one-way."},
      {"details", Entries(kText), "Things to look at that are not entities: words, then text."},
      {"population", Ref("population"), "What it begins with. Each is made once."},
      {"dark", kSwitch, "It has no light of its own."},
      {"outdoors", kSwitch, "It is lit by the sky."},
      {"soundproof", kSwitch, "Its exits pass on no sound."},
      {"ambient", Items(Ref("signal")), "Stimuli that are all around."},
      {"max_occupants", kQuantity, "How many creatures its exits admit."},
      {"max_players", kQuantity, "How many players its exits admit, whatever else is in it."},
      {"capacity", kQuantity, "The volume that it holds."},
      {"max_weight", kQuantity, "The mass that it holds."},
      {"max_depth", kQuantity, "The longest thing that it holds."},
      {"offers", Ref("offers"), "What creatures can do in it."},
      {"players_only", kSwitch, "Only players come in through its exits."},
  });
}

Keys KeysOfWorld() {
  const Shape minima = MapOf({{"subject", kQuantity, "To make out who does it."},
                              {"action", kQuantity, "To make out what is done."},
                              {"object", kQuantity, "To make out what it is done to."},
                              {"target", kQuantity, "To make out its target."}});
  const Shape removed =
      MapOf({{"places", Entries(kText), "Each to the Place that gets what it held, or `none`."},
             {"regions", Entries(kText), "The same, for all the Places that a region has lost."},
             {"kinds", Entries(kText), "Each to the kind that its entities become, or `none`."}});
  return {
      {"format", R"({"const": 1})", "The version of this format. Only in world.yaml."},
      {"id", kText, "Keeps other games out of this world's store. Only in world.yaml."},
      {"name", kText, "The world's name. Only in world.yaml."},
      {"credits", kText, "Who made the world. Only in world.yaml."},
      {"settings", SettingsShape(), "Only in world.yaml."},
      {"actions", Entries(minima), "By verb, the least reception for each part of an action."},
      {"confusions", Entries(Items(Ref("words"))), "By property, values that are mistaken."},
      {"playable", Items(Ref("playable")), "What players can be. The first is the default."},
      {"removed", removed, "What becomes of stored entities whose Place or kind is gone."},
  };
}

Keys KeysOfAnyFile() {
  const Shape region = MapOf({{"key", kText, "By default the file's name."},
                              {"name", kText, "By default the key as a title."},
                              {"credits", kText, "Who made it."}});
  const Shape medium = MapOf({{"near", kQuantity, "Within this distance, nothing is lost."},
                              {"falloff", kQuantity, "The power of the distance beyond that."},
                              {"contact", kSwitch, "It is perceived only by contact."}});
  const Shape material =
      MapOf({{"density", kQuantity, "Relative to water, or with a unit."},
             {"bears", kQuantity, "How many times its own mass a container of it bears."},
             {"tight", kSwitch, "A container of it holds liquids."},
             {"flexible", kSwitch, "A thing of it can be folded."},
             {"phase", Choice({"solid", "liquid", "gas"}), "Solid by default."}});
  return {
      {"region", Either({kText, region}), "The shard of this file's Places."},
      {"places", Entries(PlaceShape()), "Rooms and clearings, by key."},
      {"kinds", Entries(Ref("kind")), "Sorts of things and creatures, by key."},
      {"doors", Entries(Ref("kind")), "Doors for exits, by key. Each is written as a kind."},
      {"influences", Entries(Ref("influence")), "Changes to how an entity seems, by key."},
      {"media", Entries(medium), "What stimuli travel in, by key."},
      {"materials", Entries(Either({kQuantity, material})), "By key. A number is a density."},
      {"information", Entries(Ref("topic")), "What creatures can ask and tell, by key."},
      {"conditions", Entries(Ref("condition")), "Tests for `when`, by key."},
      {"opportunities", Entries(Ref("opportunity")), "Things to do, for `offers`, by key."},
      {"interactions", Entries(Ref("effect")), "By verb, what it does to a relationship."},
      {"relationships", Items(Ref("relationship")), "How kinds begin by feeling for each other."},
  };
}

}  // namespace

std::string WorldFileSchema() {
  const Keys shared = {
      {"words", Items(kText)},
      {"point", R"({"type": "array", "minItems": 2, "maxItems": 3, "items": )" + kQuantity + "}"},
      {"area", Items(kQuantity)},
      {"closure", Choice({"open", "closed", "locked"})},
      {"placement", Either({kText, PlacementShape()})},
      {"population", Items(Ref("placement"))},
      {"playable", PlayableShape()},
  };
  const Shape file = MapOf(KeysOfWorld() + KeysOfAnyFile());
  return fmt::format(
      R"({{"$schema": "http://json-schema.org/draft-07/schema#", "title": "An Umwelt world file",)"
      "\n{},\n\"definitions\": {{{}}}}}\n",
      file.substr(1, file.size() - 2), Members(shared + KindDefinitions() + MindDefinitions()));
}

}  // namespace umwelt::content::schema
