#include "services/content/kinds.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/core/world.h"
#include "actors/rules/language/text.h"
#include "actors/rules/stimuli/media.h"
#include "services/content/definitions/articles.h"
#include "services/content/definitions/keyed_list.h"
#include "services/content/definitions/materials.h"
#include "services/content/definitions/perception_keys.h"
#include "services/content/definitions/spots.h"
#include "services/content/mind/brains.h"
#include "services/content/mind/life.h"
#include "services/content/mind/mentality.h"

namespace umwelt::content {
namespace {

constexpr size_t kMaxAncestors = 64;
constexpr NumberRange kRotTime{Dimension::kDuration, 0.001, 3650.0 * 86400};
constexpr NumberRange kSpeed{Dimension::kSpeed, 0, 1000};
constexpr NumberRange kSpeedFactor{Dimension::kShare, 0, 100};
constexpr NumberRange kFoodEnergy{Dimension::kNumber, 0, 1e9};

// Lists a kind's ancestors in the order in which they apply: each once, and after its own. So what
// one parent changes is not undone by another that merely shares a grandparent.
class Ancestry {
 public:
  Ancestry(const DefinitionIndex& kinds, const YamlValue& definition, bool is_door)
      : kinds_(kinds) {
    if (!is_door) path_.push_back(definition.key());
    const std::vector<YamlValue> parents = Parents(definition);
    if (is_door && parents.empty()) Visit("door", definition);
    for (const YamlValue& parent : parents) Visit(kinds_.Resolve(parent), parent);
  }

  const std::vector<std::string>& keys() const { return keys_; }
  bool complete() const { return complete_; }

 private:
  static std::vector<YamlValue> Parents(const YamlValue& definition) {
    return ItemsOf(definition.Find("is"));
  }

  void Visit(const std::string& key, const YamlValue& reference) {
    if (std::ranges::find(keys_, key) != keys_.end()) return;
    if (key.empty() || IsCycle(key, reference) || TooMany(reference)) {
      complete_ = false;
      return;
    }
    path_.push_back(key);
    for (const YamlValue& parent : Parents(kinds_.all().at(key)))
      Visit(kinds_.Resolve(parent), parent);
    path_.pop_back();
    keys_.push_back(key);
  }

  bool IsCycle(const std::string& key, const YamlValue& reference) const {
    const auto first = std::ranges::find(path_, key);
    if (first == path_.end()) return false;
    // Each kind in the loop finds it, and the first by key reports it.
    if (key == *std::min_element(first, path_.end())) {
      reference.Report(
          fmt::format("inheritance loop: {} is {}", fmt::join(first, path_.end(), " is "), key),
          "Remove one of these `is`.");
    }
    return true;
  }

  bool TooMany(const YamlValue& reference) const {
    if (keys_.size() + path_.size() <= kMaxAncestors) return false;
    reference.Report(fmt::format("this gives a kind more than {} ancestors", kMaxAncestors),
                     "Merge some of them.");
    return true;
  }

  const DefinitionIndex& kinds_;
  std::vector<std::string> path_;
  std::vector<std::string> keys_;
  bool complete_ = true;
};

void ReplaceWords(const YamlValue& value, Repeated<std::string>& words) {
  words.Clear();
  for (std::string& word : value.Words()) words.Add(std::move(word));
}

std::string ReadArticle(const YamlValue& value) {
  const std::string article = value.OneOf(AllArticles());
  return article == "a" || article == "an" ? "" : article;
}

std::string ReadPronoun(const YamlValue& value) {
  const std::string pronoun = value.OneOf({"it", "he", "she", "they"});
  return pronoun == "it" ? "" : pronoun;
}

void AddInfluences(const YamlValue& value, const DefinitionIndex& influences,
                   Repeated<std::string>& keys) {
  KeyedList known(keys, std::identity());
  for (const YamlValue& item : value.Items()) {
    if (const std::string key = influences.Resolve(item); !key.empty()) known.FindOrAdd(key) = key;
  }
}

void ReplaceBlocking(const YamlValue& value, const DefinitionIndex& terrains, v1::Kind& kind) {
  kind.clear_blocks();
  if (value.IsNone()) return;
  v1::Blocking& blocks = *kind.mutable_blocks();
  blocks.set_terrain("wall");
  if (value.IsMap()) {
    FieldReader fields(value);
    if (const auto v = fields.Get("as", "The terrain that its cells count as. By default wall."))
      blocks.set_terrain(terrains.Resolve(*v));
    if (const auto v = fields.Get("size", "[width, depth]. By default its bulk decides.")) {
      if (const auto size = v->Point(kSideLength, 0)) *blocks.mutable_size() = *size;
    }
    return;
  }
  const std::string word = Lowercase(value.node().text);
  if (word == "false" || word == "no" || word == "off") {
    blocks.clear_terrain();
  } else if (word != "true" && word != "yes" && word != "on") {
    blocks.set_terrain(terrains.Resolve(value));
  }
}

void ReadNaming(FieldReader& fields, bool own, v1::Kind& kind) {
  // A plural belongs to its noun, and a noun that comes from a key is not inherited.
  if (const auto v = fields.Get("noun", "By default the key, with blanks for hyphens.")) {
    kind.set_noun(v->Name());
    kind.clear_plural();
  }
  if (const auto v = fields.Get("plural", "If it is irregular.");
      v && (own || !kind.noun().empty()))
    kind.set_plural(v->Text());

  if (const auto v = fields.Get("article", "By default a or an."))
    kind.set_article(ReadArticle(*v));
  if (const auto v = fields.Get("adjectives", "They are shown, and players can call it by them."))
    ReplaceWords(*v, *kind.mutable_adjectives());
  if (const auto v = fields.Get("keywords", "Further words that players can call it by."))
    ReplaceWords(*v, *kind.mutable_keywords());
  if (const auto v = fields.Get("name", "A proper name that everybody knows."))
    kind.set_name(v->Text());
  if (const auto v = fields.Get("pronoun", "By default it.")) kind.set_pronoun(ReadPronoun(*v));
  if (const auto v = fields.Get("description", "What `look` tells."))
    kind.set_description(v->Prose());
  if (const auto v = fields.Get("line", "Its sentence in a view.")) kind.set_line(v->Text());
  if (const auto v = fields.Get("posture", "A word such as sitting, for the generated sentence."))
    kind.set_posture(v->IsNone() ? "" : v->Text());
  if (const auto v = fields.Get("details", "Parts to look at: words, then text."))
    MergeDetails(*v, *kind.mutable_details());
}

// Applies one definition, an ancestor's or the kind's `own`, over what the kind has so far.
void ApplyDefinition(const YamlValue& definition, bool own, const Definitions& all,
                     const Materials& materials, FlatKind& flat) {
  v1::Kind& kind = flat.kind;
  FieldReader fields(definition);
  // Ancestry has read this.
  fields.Get("is", "Its parents, such as item, creature, animal or human.");
  ReadNaming(fields, own, kind);

  if (const auto v = fields.Get("creature", "It acts, and can be neither carried nor eaten."))
    kind.set_creature(v->Bool());
  if (const auto v = fields.Get("portable", "It can be carried.")) kind.set_portable(v->Bool());
  if (const auto v = fields.Get("edible", "It can be eaten.")) kind.set_edible(v->Bool());
  if (const auto v = fields.Get("energy", "The food in its mass, as a multiple of the usual."))
    kind.set_energy(v->Number(kFoodEnergy));
  if (const auto v = fields.Get("container", "Things can be put in it."))
    kind.set_container(v->Bool());
  if (const auto v = fields.Get("stacks", "Any number of them that are together are one entity."))
    kind.set_stacks(v->Bool());
  if (const auto v = fields.Get("state", "Gives it a lid, which starts like this."))
    kind.set_closure(ReadClosure(*v));
  if (const auto v = fields.Get("key", "The kind that works its lock."))
    kind.set_lock_key(v->IsNone() ? "" : all.kinds.Resolve(*v));
  if (const auto v = fields.Get("speed", "How fast it moves.")) kind.set_speed(v->Number(kSpeed));
  if (const auto v = fields.Get("blocks", "True, false, or the terrain that its cells count as."))
    ReplaceBlocking(*v, all.terrains, kind);
  if (const auto v = fields.Get("contents", "What each one begins with."))
    flat.contents = ReadPopulationEntries(*v, all.kinds);

  if (const auto v = fields.Get("senses", "Names, or each name with its power."))
    MergeSenses(*v, all.media, *kind.mutable_senses());
  if (const auto v = fields.Get("properties", "Numbers and texts, for `shows` and for scripts."))
    MergeProperties(*v, *kind.mutable_properties());
  if (const auto v =
          fields.Get("shows", "By medium, the intensity with which each property shows."))
    MergeShows(*v, all.media, *kind.mutable_shows(), flat.shown);
  if (const auto v = fields.Get("influences", "Those that it is always under."))
    AddInfluences(*v, all.influences, *kind.mutable_influences());
  ReadPerceptionOfKind(fields, all, kind);
  flat.bulk.Merge(fields, materials);

  if (const auto v = fields.Get("brain", "The feedback loops that it thinks with."))
    ReplaceBrain(*v, all, kind);
  ReadMentality(fields, all, *kind.mutable_mentality());
  if (const auto v = fields.Get("offers", "What creatures can do with it."))
    MergeOffers(*v, all, *kind.mutable_offers(), flat.declined);
  if (const auto v = fields.Get("life", "Lets it be born and die.")) ReadLife(*v, all, kind);
  if (const auto v = fields.Get("rots", "How long it lasts."))
    kind.set_rots_ms(v->IsNone() ? 0 : v->Milliseconds(kRotTime));
}

}  // namespace

Kinds::Kinds(const Definitions& definitions, Problems& problems)
    : definitions_(definitions), problems_(problems), materials_(definitions.materials) {
  for (const auto& [key, definition] : definitions.influences.all()) ReadInfluence(definition);
  for (const auto& [key, definition] : definitions.kinds.all()) Flatten(key, definition, false);
  for (const auto& [key, definition] : definitions.doors.all()) {
    Flatten(std::string(kDoorKindPrefix) + key, definition, true);
  }
  for (const auto& [key, flat] : kinds_) {
    // A subkind of this kind may be in the text that could not be read.
    if (!flat.has_subkinds && !(problems.skipped_any() && flat.kind.lineage().empty()))
      Validate(flat);
  }
  AddCarcasses();
}

void Kinds::AddCarcasses() {
  const v1::Kind& base = kinds_.at(std::string(kCarcassBase)).kind;
  for (auto& [key, flat] : kinds_) {
    if (flat.kind.life().carcass() != kCarcassBase || base.creature()) continue;
    v1::Kind carcass = MakeCarcass(base, flat.kind);
    kinds_[carcass.key()] = {.kind = carcass, .source = flat.source};
  }
}

const FlatKind& Kinds::Use(const std::string& key) {
  FlatKind& flat = kinds_.at(key);
  if (flat.validated) return flat;
  const size_t before = problems_.count();
  Validate(flat);
  flat.validated = problems_.count() == before;
  return flat;
}

void Kinds::WriteTo(v1::World& world) const {
  for (const auto& [key, flat] : kinds_) *world.add_kinds() = flat.kind;
  for (const auto& [key, flat] : influences_) *world.add_influences() = flat.influence;
}

void Kinds::ReadInfluence(const YamlValue& definition) {
  auto& [influence, shown] = influences_[definition.key()];
  influence.set_key(definition.key());
  FieldReader fields(definition);
  if (const auto v = fields.Get("properties", "In place of the entity's own."))
    MergeProperties(*v, *influence.mutable_properties());
  if (const auto v =
          fields.Get("shows", "By medium, the intensity with which each property shows."))
    MergeShows(*v, definitions_.media, *influence.mutable_shows(), shown);
  if (const auto v = fields.Get("seems", "The kind that the entity is taken for."))
    influence.set_seems(definitions_.kinds.Resolve(*v));
  if (const auto v = fields.Get("speed", "A factor on the entity's speed."))
    influence.set_speed(v->Number(kSpeedFactor));
  ReadQualities(fields, *influence.mutable_properties());
}

void Kinds::Flatten(const std::string& key, const YamlValue& definition, bool is_door) {
  const size_t before = problems_.count();
  FlatKind& flat = kinds_[key];
  v1::Kind& kind = flat.kind;
  flat.source = definition.source();
  kind.set_key(key);
  *kind.mutable_mentality() = DefaultMentality();

  const Ancestry ancestry(definitions_.kinds, definition, is_door);
  for (const std::string& ancestor : ancestry.keys()) {
    ApplyDefinition(definitions_.kinds.all().at(ancestor), false, definitions_, materials_, flat);
    kinds_[ancestor].has_subkinds = true;
  }
  ApplyDefinition(definition, true, definitions_, materials_, flat);
  kind.mutable_lineage()->Assign(ancestry.keys().rbegin(), ancestry.keys().rend());

  if (kind.noun().empty()) kind.set_noun(WordsOfKey(definition.key()));
  *kind.mutable_bulk() = flat.bulk.Estimate(kind, materials_);
  if (bulk::IsFluid(kind.bulk()) && kind.article().empty()) kind.set_article("some");
  // A player may name a container by its slot.
  for (const v1::Entrance& entrance : kind.bulk().entrances()) {
    if (!entrance.name().empty()) kind.add_keywords(WordsOfKey(entrance.name()));
  }
  for (std::string& keyword : *kind.mutable_keywords()) keyword = Lowercase(keyword);
  if (kind.closure() == v1::CLOSURE_UNSPECIFIED && (is_door || !kind.lock_key().empty())) {
    kind.set_closure(v1::CLOSURE_CLOSED);
  }
  if (!kind.creature()) kind.clear_mentality();
  SetLifeDefaults(kind);
  ImplyOffers(definitions_, flat.declined, kind);
  flat.has_errors = !ancestry.complete() || problems_.count() > before;
}

void Kinds::Forbid(const FlatKind& flat, bool found, std::string_view fault,
                   const char* remedy) const {
  if (found)
    problems_.Add(flat.source, fmt::format("{} {}", Quote(flat.kind.key()), fault), remedy);
}

void Kinds::Validate(const FlatKind& flat) const {
  const v1::Kind& kind = flat.kind;
  const auto forbid = std::bind_front(&Kinds::Forbid, this, std::cref(flat));
  const bool is_door = kind.key().starts_with(kDoorKindPrefix);
  forbid(kind.creature() && kind.portable(), "is a creature, so it cannot be portable",
         "Set `portable: false`.");
  forbid(kind.creature() && kind.edible(), "is a creature, so it cannot be edible",
         "Set `edible: false`.");
  forbid(kind.creature() && kind.container(), "is a creature, so it cannot be a container",
         "Set `container: false`. A creature carries its `contents` without it.");
  forbid(is_door && (kind.creature() || kind.portable() || kind.edible() || kind.container()),
         "is a door, so it cannot be a creature, portable, edible or a container",
         "Let it inherit from `door` alone.");
  if (flat.has_errors) return;

  const bool may_lock = is_door || kind.container() || kind.key() == "door" ||
                        std::ranges::find(kind.lineage(), "door") != kind.lineage().end();
  forbid(!may_lock && (!kind.lock_key().empty() || kind.closure() == v1::CLOSURE_LOCKED),
         "has a lock, but no lid to lock", "Add `container: true`, or remove the lock.");
  forbid(kind.has_brain() && !kind.creature(), "has a brain, but is not a creature",
         "Add `is: creature`, or remove the brain.");
  forbid(!kind.relays().empty() && (kind.creature() || !kind.senses().empty()),
         "has senses, so it cannot be a relay", "Let it carry a thing that `relays`.");
  forbid(!kind.relays().empty() && is_door, "is a door, which relays only through its exit",
         "Use `passes`.");
  forbid(!kind.wearable() && (!kind.lens().empty() || !kind.confers().empty()),
         "does something when worn, but cannot be worn", "Add `wearable: true`.");
  ValidateLife(flat);
  ValidateStacking(flat);
  ValidateShows(flat);
  flat.bulk.Validate(kind, is_door || IsA(kind, "door"));
}

void Kinds::ValidateLife(const FlatKind& flat) const {
  const v1::Kind& kind = flat.kind;
  const auto forbid = std::bind_front(&Kinds::Forbid, this, std::cref(flat));
  for (const auto& [fault, remedy] : FaultsOf(kind, definitions_.scripts))
    forbid(true, fault, remedy);
  forbid(kind.has_life() && !kind.creature(), "has a life, but is not a creature",
         "Add `is: animal` or `is: plant`, or remove `life`.");
  for (const v1::Property& trait : kind.life().inherits()) {
    const std::vector<std::string_view> names = InheritableBy(kind);
    if (std::ranges::count(names, trait.name()) > 0) continue;
    problems_.Add(
        flat.source,
        fmt::format("{} has no number {} to inherit", Quote(kind.key()), Quote(trait.name())),
        SuggestChoices(trait.name(), names));
  }
  const auto carcass = kinds_.find(kind.life().carcass());
  forbid(carcass != kinds_.end() && bulk::IsFluid(carcass->second.kind.bulk()),
         "would leave a liquid or a gas as its carcass", "Name a solid kind, or `none`.");
  forbid(kind.rots_ms() > 0 && (kind.creature() || kind.bulk().role() == v1::Bulk::ROLE_SEAT ||
                                bulk::IsFluid(kind.bulk()) || IsA(kind, "door")),
         "is a creature, a seat, a door or a fluid, so it cannot rot", "Remove `rots`.");
  forbid(!kind.mentality().lies().empty() &&
             kind.mentality().model() != v1::Mentality::MODEL_PREDEFINED,
         "has `lies`, but would never tell them", "Add `confusion: predefined`.");
}

// Each of these has a state of its own, or acts by itself, so that one cannot stand for many.
void Kinds::ValidateStacking(const FlatKind& flat) const {
  const v1::Kind& kind = flat.kind;
  if (!kind.stacks()) return;
  const std::initializer_list<std::pair<bool, std::string_view>> obstacles = {
      {kind.creature(), "is a creature"},
      {kind.container(), "is a container"},
      {bulk::IsFluid(kind.bulk()), "is a liquid or a gas"},
      {kind.bulk().role() == v1::Bulk::ROLE_SEAT, "is a seat"},
      {kind.closure() != v1::CLOSURE_UNSPECIFIED, "opens and closes"},
      {!kind.relays().empty(), "is a relay"},
      {!kind.senses().empty(), "has senses"},
      {kind.has_lamp(), "gives light"},
      {kind.wearable(), "can be worn"},
      {!kind.blocks().terrain().empty(), "blocks the way"},
      {std::ranges::count(kind.properties(), "count", &v1::Property::name) > 0,
       "has a property called `count`"}};
  for (const auto& [found, obstacle] : obstacles) {
    if (found)
      return Forbid(flat, true, fmt::format("{}, so it cannot stack", obstacle),
                    "Set `stacks: false`.");
  }
}

void Kinds::ValidateShows(const FlatKind& flat) const {
  std::vector<std::string_view> names(kInnateAttributes.begin(), kInnateAttributes.end());
  const auto learn = [&](const Repeated<v1::Property>& properties) {
    for (const v1::Property& property : properties) names.emplace_back(property.name());
  };
  // An influence with the property may be in the text that could not be read.
  if (problems_.MayHaveSkipped("properties")) return;
  learn(flat.kind.properties());
  for (const std::string& key : flat.kind.influences()) {
    learn(influences_.at(key).influence.properties());
  }
  const Choices known(names);
  const auto check = [&](const Repeated<v1::Column>& columns, const ShownSources& sources) {
    for (const v1::Column& column : columns) {
      for (const v1::Shown& shown : column.entries()) {
        if (known.Contains(shown.property())) continue;
        problems_.Add(sources.at({column.medium(), shown.property()}),
                      fmt::format("{} has no property {} to show", Quote(flat.kind.key()),
                                  Quote(shown.property())),
                      known.Suggest(shown.property()) + " Or add it to `properties`.");
      }
    }
  };
  check(flat.kind.shows(), flat.shown);
  for (const std::string& key : flat.kind.influences()) {
    check(influences_.at(key).influence.shows(), influences_.at(key).shown);
  }
}

}  // namespace umwelt::content
