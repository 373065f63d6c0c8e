// What a kind is, shows and weighs.
#include "actors/rules/bulk/materials_and_shapes.h"
#include "services/content/definitions/articles.h"
#include "services/content/starter/schema.h"

namespace umwelt::content::schema {
namespace {

Keys NamingKeys() {
  return {
      {"is", Ref("words"), "Its parents, such as item, creature, animal or human."},
      {"noun", kText, "By default the key, with blanks for hyphens."},
      {"plural", kText, "If it is irregular."},
      {"article", Choice(AllArticles()), "By default a or an."},
      {"adjectives", Ref("words"), "They are shown, and players can call it by them."},
      {"keywords", Ref("words"), "Further words that players can call it by."},
      {"name", kText, "A proper name that everybody knows."},
      {"pronoun", Choice({"it", "he", "she", "they"}), "By default it."},
      {"description", kText, "What `look` tells."},
      {"line", kText, "Its sentence in a view."},
      {"posture", kText, "A word such as sitting, for the generated sentence."},
      {"details", Entries(kText), "Parts to look at: words, then text."},
  };
}

Keys NatureKeys() {
  return {
      {"creature", kSwitch, "It acts, and can be neither carried nor eaten."},
      {"portable", kSwitch, "It can be carried."},
      {"edible", kSwitch, "It can be eaten."},
      {"container", kSwitch, "Things can be put in it."},
      {"state", Ref("closure"), "Gives it a lid, which starts like this."},
      {"key", kText, "The kind that works its lock."},
      {"speed", kQuantity, "How fast it moves."},
      {"contents", Ref("population"), "What each one begins with."},
      {"properties", Entries(kText), "Numbers and texts, for `shows` and for scripts."},
      {"rots", kQuantity, "How long it lasts."},
  };
}

Keys QualityKeys() {
  return {
      {"colour", kText, "How it looks in white light."},
      {"smell", kText, "What it smells of."},
      {"sound", kText, "The sound that it keeps making."},
      {"taste", kText, "What it tastes of."},
      {"feel", kText, "What it feels like."},
      {"shows", Entries(Either({kText, Entries(kQuantity)})),
       "By medium, the intensity with which each property shows."},
  };
}

Keys LampKeys() {
  return {{"intensity", kQuantity, "How bright it is."}, {"colour", Ref("paint"), "Of its light."}};
}

Keys SignalKeys() {
  return {{"medium", kText, "What it travels in, such as sound or light.", true},
          {"intensity", kQuantity, "1 is normal."},
          {"what", kText, "Completes \"You hear ...\"."},
          {"colour", Ref("paint"), "Of a light."}};
}

Shape UseShape() {
  const Keys emitted = {
      {"lasts", kQuantity, "How long it goes on."},
      {"words", kText, "Makes it speech."},
      {"speaks", kSwitch, "The user gives the words."},
      {"from", Choice({"itself", "here", "everywhere", "target"}), "Where it seems to come from."},
      {"in", kText, "Another Place to send it to."}};
  return MapOf({{"emit", MapOf(SignalKeys() + emitted), "A stimulus that it gives off."},
                {"influence", kText, "What it lays on its target."},
                {"lasts", kQuantity, "How long the influence lasts."}});
}

Keys PerceptionKeys() {
  const Keys burning = {{"burns", kQuantity, "How long it can burn."},
                        {"lit", kSwitch, "It starts lit."}};
  return {
      {"senses", Items(Ref("senses")), "Names, or each name with its power."},
      {"influences", Ref("words"), "Those that it is always under."},
      {"appearance", kText, "A key for graphical clients."},
      {"relative_size", kQuantity, "In percent of what a human expects of the kind."},
      {"visibility", kQuantity, "A factor on how well it is seen."},
      {"mistaken_for", Ref("words"), "Kinds that it can be taken for."},
      {"stranger", kSwitch, "Its name is not known until it is told."},
      {"concentration", kQuantity, "How much it gains by focusing a sense."},
      {"glow", Either({kText, MapOf(LampKeys())}), "A light that is always on."},
      {"flame", Either({kText, MapOf(LampKeys() + burning)}), "A light to light and put out."},
      {"wearable", kSwitch, "It can be worn."},
      {"confers", Ref("words"), "Influences on whoever wears it."},
      {"lens", Ref("gains"), "What it does to each medium for whoever wears it."},
      {"relays", Ref("gains"), "What it passes on to the other parts of its channel."},
      {"use", Either({kNone, UseShape()}), "What `use` does with it."},
      {"passes",
       MapOf({{"open", Ref("gains"), "While it is open."},
              {"closed", Ref("gains"), "While it is shut."}}),
       "How much of each medium its wall lets through."},
  };
}

Keys BulkKeys() {
  std::vector<std::string_view> shapes = {"none"};
  for (const bulk::Shape& shape : bulk::Shapes()) shapes.push_back(shape.key);
  const Shape switch_or_none = Either({kSwitch, kNone});
  return {
      {"material", kText, "A built-in one, or a key under `materials`."},
      {"shape", Choice(shapes), "From which its other measures are estimated."},
      {"density", kQuantity, "In place of its material's."},
      {"mass", kQuantity, "When it is empty."},
      {"longest", kQuantity, "Its greatest length."},
      {"volume", kQuantity, "The least room that it takes."},
      {"frontal_area", kQuantity, "The least opening that it goes through."},
      {"capacity", kQuantity, "The volume that it holds."},
      {"max_weight", kQuantity, "The mass that it holds or carries."},
      {"max_depth", kQuantity, "The longest thing that it holds."},
      {"protrusion", kQuantity, "How far a thing may stick out of it."},
      {"flexible", switch_or_none, "It can be folded, and swells as it is filled."},
      {"tight", switch_or_none, "It holds liquids."},
      {"snug", Either({kSwitch, kQuantity}), "It grips one rigid thing."},
      {"entrance", Ref("entrance"), "Its opening."},
      {"entrances", Either({kNone, Entries(Ref("entrance"))}), "Its openings, by name."},
  };
}

}  // namespace

Keys KindDefinitions() {
  const Shape sense = MapOf({{"medium", kText, "What it perceives."},
                             {"power", kQuantity, "1 is a human's."},
                             {"dazzle_control", kQuantity, "How well it bears a strong stimulus."},
                             {"memory", kQuantity, "How long it remembers. 1 min."},
                             {"skill", kQuantity, "How much it gains by being focused."}});
  const Shape gain = MapOf({{"as", kText, "The medium that comes out."},
                            {"gain", kQuantity, "A factor on the intensity."}});
  const Shape entrance = MapOf({{"area", Ref("area"), "An area, or two lengths.", true},
                                {"always_open", kSwitch, "No lid shuts it."}});
  const Keys more_bulk = {
      {"estimates", MapOf(BulkKeys()), "Measures that any entered size overrides."},
      {"seat", kSwitch, "It can be sat on."}};
  const Keys seeming = {{"properties", Entries(kText), "In place of the entity's own."},
                        {"seems", kText, "The kind that the entity is taken for."}};
  return {
      {"paint", Choice({"white", "red", "orange", "yellow", "green", "blue", "purple", "brown"})},
      {"signal", MapOf(SignalKeys())},
      {"senses", Either({kText, Entries(Either({kText, sense}))})},
      {"gains", Either({kNone, Entries(Either({kText, gain}))})},
      {"entrance", Either({Ref("area"), entrance})},
      {"influence", MapOf(seeming + QualityKeys())},
      {"kind", MapOf(NamingKeys() + NatureKeys() + QualityKeys() + PerceptionKeys() + BulkKeys() +
                     more_bulk + MindKeysOfKind())},
  };
}

}  // namespace umwelt::content::schema
