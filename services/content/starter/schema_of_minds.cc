// How a kind thinks, feels and talks.
#include "actors/rules/dialog/emotion.h"
#include "actors/rules/mind/loops/loop_table.h"
#include "services/content/starter/schema.h"

namespace umwelt::content::schema {
namespace {

Keys EmotionKeys() {
  Keys keys;
  for (const std::string_view name : kEmotionNames) {
    keys.push_back({name, kQuantity, "From -1 to 1."});
  }
  return keys;
}

Key KeyOfSetting(const LoopSetting& setting) {
  switch (setting.type) {
    using enum LoopSetting::Type;
    case kNumber:
      return {setting.name, kQuantity, "A number."};
    case kChance:
      return {setting.name, kQuantity, "From 0 to 1."};
    case kDuration:
      return {setting.name, kQuantity, "A duration, such as 30 s."};
    case kLength:
      return {setting.name, kQuantity, "A length, such as 5 m."};
    case kSwitch:
      return {setting.name, schema::kSwitch, "True or false."};
    case kKinds:
      return {setting.name, Ref("words"), "Kinds."};
    case kTopics:
    case kWhereabouts:
      return {setting.name, Ref("words"), "Keys under `information`."};
    case kBehaviours:
      return {setting.name, Ref("words"), "Things that a creature can be told to do."};
  }
  return {};
}

// Scripts add loops of their own, with any settings.
Shape LoopShape() {
  const Key when = {"when", Ref("condition"), "It runs only while this holds."};
  std::vector<std::string_view> names;
  Keys loops;
  for (const LoopSpec& spec : BuiltInLoops()) {
    Keys settings;
    for (const LoopSetting& setting : spec.settings) settings.push_back(KeyOfSetting(setting));
    settings.push_back(when);
    names.push_back(spec.name);
    loops.push_back({spec.name, MapOf(settings), "A built-in loop."});
  }
  return Either({Suggesting(names), MapOf(loops, MapOf({when}, kText))});
}

Shape TestsShape() {
  return MapOf({
      {"is", Ref("words"), "It is one of these kinds."},
      {"carries", Ref("words"), "It has one of these kinds."},
      {"at", Ref("words"), "It is in one of these Places, or `home`."},
      {"seems", Entries(kText), "The object is perceived to have these attributes."},
      {"above", Entries(kQuantity), "Each measure, such as hunger, is above its number."},
      {"below", Entries(kQuantity), "Each measure is below its number."},
      {"believes", Entries(kText), "By information, what it trusts most."},
      {"not", Ref("condition"), "That condition does not hold."},
  });
}

Shape OpportunityShape() {
  return MapOf({
      {"do", kText, "A verb, built in or scripted."},
      {"words", kText, "For a verb that takes some."},
      {"intimacy", kQuantity, "How close a relationship it suits, from 0 to 1."},
      {"when", Ref("condition"), "It is offered only while this holds."},
      {"lasts", kQuantity, "How long the user stays with it."},
      {"effect", Ref("effect"), "What it does to a relationship."},
      {"users", kQuantity, "How many can use the object at once, or `any`."},
  });
}

Shape TopicShape() {
  return MapOf({
      {"type", Choice({"place", "number", "word"}), "What its values are.", true},
      {"query", kText, "How it is asked for."},
      {"statement", kText, "How it is told, with {} for the value."},
      {"friendly", kText, "How it is told to a friend."},
      {"hostile", kText, "How it is told to an enemy."},
      {"warning", kSwitch, "Its value is something to keep away from."},
      {"lasts", kQuantity, "How long it is believed."},
      {"keywords", Ref("words"), "Further words that players can ask by."},
      {"shift", kQuantity, "How far off a wrong number is."},
      {"within", kQuantity, "How many exits off a wrong Place is."},
      {"values", Ref("words"), "What it can be."},
      {"common", Either({kSwitch, ListOf(kText)}),
       "Every player knows of it, and of all its values or of these."},
  });
}

Shape MindSettingsShape() {
  return MapOf({
      {"fondness_first", kSwitch, "Swaps the intimacy and fondness filters."},
      {"filters_per_cycle", kQuantity, "Spreads one choice over several cycles."},
      {"drift", kQuantity, "The half-life of a change to a relationship."},
      {"calming", kQuantity, "The half-life of a change to a mood."},
      {"recovery", kQuantity, "The half-life of a fascination's wear."},
      {"wear", kQuantity, "The share of a fascination that one use takes."},
      {"contagion", kQuantity, "How much of a speaker's emotion a listener takes on."},
      {"flat", kQuantity, "A message of less intensity may be ignored."},
  });
}

}  // namespace

Keys MindKeysOfKind() {
  const Shape brain = MapOf({{"both", Items(Ref("loop")), "Loops for each side, which come first."},
                             {"left", Items(Ref("loop")), "Loops of the side that wins a tie."},
                             {"right", Items(Ref("loop")), "Loops of the side that runs first."}});
  const Keys attitude = {{"attitude", kQuantity, "From -1 to 1."}};
  const Shape voice = MapOf({{"medium", kText, "By default sound."},
                             {"loudness", kQuantity, "1 is normal."},
                             {"clarity", kQuantity, "From 0 to 1."},
                             {"intensity", kQuantity, "How much emotion it shows, from 0 to 1."},
                             {"pace", kQuantity, "The time for each word."}});
  const Shape life = MapOf({{"carcass", kText, "The kind that it leaves, or `none`."},
                            {"might", kQuantity, "In a fight. By default its mass."},
                            {"room", Ref("area"), "The ground that each needs."},
                            {"bite", kQuantity, "The share of it that a grazer's bite takes."}});
  return {
      {"brain", Either({kNone, brain}), "The feedback loops that it thinks with."},
      {"mood", Ref("emotions"), "What it drifts back to."},
      {"feelings", Entries(Either({kNone, MapOf(EmotionKeys() + attitude)})),
       "By kind, what it begins by feeling."},
      {"remembers", kQuantity, "How many relationships it keeps."},
      {"voice", voice, "How it speaks."},
      {"confusion", Choice({"emotion", "probability", "predefined"}), "How it misunderstands."},
      {"deceit", kQuantity, "How readily it lies, from 0 to 1."},
      {"feigns", Ref("emotions"), "What it shows, whatever it feels."},
      {"lies", Entries(kText), "By information, what it says instead of the truth."},
      {"believes", Entries(kText), "By information, what it has always known."},
      {"knows", Ref("words"), "Places whose exits it knows, or `region`."},
      {"range", Choice({"place", "region", "world"}), "What it never leaves."},
      {"opens_doors", kSwitch, "It opens a door that is in its way."},
      {"offers", Ref("offers"), "What creatures can do with it."},
      {"life", Either({kNone, life}), "Lets it be born and die."},
  };
}

Keys MindDefinitions() {
  const Keys shifts = {{"intimacy", kQuantity, "Added to what both share."},
                       {"attitude", kQuantity, "Added to the target's."}};
  return {
      {"emotions", Either({kNone, MapOf(EmotionKeys())})},
      {"effect", MapOf(shifts + EmotionKeys())},
      {"loop", LoopShape()},
      {"tests", Either({kText, TestsShape()})},
      {"condition", Items(Ref("tests"))},
      {"opportunity", OpportunityShape()},
      {"offers", Items(Either({kText, Entries(Either({kNone, Ref("opportunity")}))}))},
      {"topic", TopicShape()},
      {"relationship", MapOf({{"between", Ref("words"), "Two kinds.", true},
                              {"intimacy", kQuantity, "From 0 to 1."},
                              {"attitude", Items(kQuantity), "From -1 to 1, or one for each."}})},
      {"mind_settings", MindSettingsShape()},
  };
}

}  // namespace umwelt::content::schema
