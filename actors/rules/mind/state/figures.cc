#include "actors/rules/mind/state/figures.h"

#include <algorithm>
#include <string>
#include <vector>

#include "actors/rules/core/find.h"
#include "actors/rules/dialog/deeds.h"
#include "actors/rules/language/name_words.h"
#include "actors/rules/language/text.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

std::vector<const Thing*> GarmentsOf(const Thing& wearer, const Scene& scene) {
  std::vector<const Thing*> garments;
  if (wearer.handle == Handle::kNone) return garments;
  for (const ThingPtr& thing : scene.things) {
    if (thing->holder == wearer.handle && thing->holding == v1::HOLDING_WORN &&
        thing->kind != nullptr) {
      garments.push_back(thing.get());
    }
  }
  return garments;
}

// "A cloak" describes a red cloak, but "a red cloak" does not describe a cloak in the dark.
bool Describes(const std::string& phrase, const Thing& garment) {
  const std::vector<std::string> shown = SplitWords(Fold(OneOf(garment)));
  return std::ranges::all_of(SplitWords(Fold(phrase)), [&](const std::string& word) {
    return word == "a" || word == "an" || word == "the" || std::ranges::count(shown, word) > 0;
  });
}

bool IsUsualFor(const v1::Kind& kind, const std::string& adjective) {
  const v1::Property* colour = FindBy(kind.properties(), kColourAttribute, &v1::Property::name);
  return std::ranges::count(kind.adjectives(), adjective) > 0 ||
         adjective == SizeWord(FullSizeOf(kind)) ||
         (colour != nullptr && colour->text() == adjective);
}

bool HasMarks(const World& world, const v1::Likeness& figure) {
  const v1::Kind* kind = world.FindKind(figure.kind());
  return !figure.wears().empty() ||
         std::ranges::any_of(figure.looks(), [&](const std::string& adjective) {
           return kind == nullptr || !IsUsualFor(*kind, adjective);
         });
}

bool ShowsMarks(const v1::Likeness& figure, const Thing& thing, const Scene& scene) {
  const std::vector<std::string> shown = AdjectivesOf(thing);
  const auto shows = [&](const std::string& look) {
    return std::ranges::count(shown, Fold(look), Fold) > 0;
  };
  const auto is_described = [&](const Thing* worn) { return Describes(figure.wears(), *worn); };
  return std::ranges::all_of(figure.looks(), shows) &&
         (figure.wears().empty() || std::ranges::any_of(GarmentsOf(thing, scene), is_described));
}

}  // namespace

v1::Likeness FigureOf(const Thing& thing, const Scene& scene) {
  v1::Likeness figure;
  figure.set_name(thing.name);
  figure.set_identity(Raw(thing.identity));
  if (thing.self) figure.set_role(v1::Likeness::ROLE_SPEAKER);
  if (const v1::Kind* kind = thing.self ? scene.true_kind : thing.kind)
    figure.set_kind(kind->key());
  for (const std::string& adjective : AdjectivesOf(thing)) figure.add_looks(adjective);
  const std::vector<const Thing*> garments = GarmentsOf(thing, scene);
  if (!garments.empty()) {
    const auto mass = [](const Thing* garment) { return garment->kind->bulk().mass().value(); };
    figure.set_wears(OneOf(*std::ranges::max(garments, {}, mass)));
  }
  return figure;
}

Thing ThingOf(const World& world, const v1::Likeness& figure) {
  return {.kind = world.FindKind(figure.kind()),
          .identity = EntityId{figure.identity()},
          .name = figure.name()};
}

bool IsDistinctive(const World& world, const v1::Likeness& figure) {
  return figure.identity() != 0 || IsParticular(world, figure) || HasMarks(world, figure);
}

bool Fits(const World& world, const v1::Likeness& figure, const Thing& thing, const Scene& scene) {
  if (figure.identity() != 0 && EntityId{figure.identity()} == thing.identity) return true;
  if (!figure.name().empty() && !thing.name.empty()) return Fold(figure.name()) == Fold(thing.name);
  if (thing.kind == nullptr) return false;
  if (const v1::Kind* kind = world.FindKind(figure.kind())) {
    if (world.IsUnique(*kind)) return kind == thing.kind;
    if (!IsA(*thing.kind, kind->key()) && kind->noun() != thing.kind->noun()) return false;
  }
  return figure.identity() == 0 && HasMarks(world, figure) && ShowsMarks(figure, thing, scene);
}

}  // namespace umwelt
