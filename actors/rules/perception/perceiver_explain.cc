// Perceiver::Explain: the sense's arithmetic, written out for a builder.
#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/stimuli/revealed.h"

namespace umwelt {
namespace {

constexpr int kMaxExplanations = 500;

std::string ShownAs(const v1::Party& party, std::string_view attribute) {
  for (const v1::Attribute& each : party.attributes()) {
    if (each.property().name() == attribute) return each.property().text();
  }
  return "";
}

std::string Label(const PerceptionState* source, const v1::Party& party) {
  if (source == nullptr) return "";
  const PerceptionState& emitter = source->relay_end != nullptr ? *source->relay_end : *source;
  std::string label =
      emitter.kind->key().empty() ? "exit " + emitter.exit->direction() : emitter.kind->key();
  if (!emitter.name.empty()) label += fmt::format(" \"{}\"", emitter.name);
  if (Handle{party.handle()} == emitter.handle && source->relay_end == nullptr) return label;
  std::string far = ShownAs(party, kNameAttribute);
  if (far.empty()) far = ShownAs(party, kKindAttribute);
  return fmt::format("{}, through {}", far.empty() ? "elsewhere" : far, label);
}

// "the wall at 2.5, -3.5", or what blocks that cell.
std::string ObstacleOf(const StimulusSnapshot& snapshot, const Ground* ground,
                       const StimulusPath& path) {
  if (!path.obstacle || ground == nullptr) return "";
  const Cell cell = *path.obstacle;
  std::string what = ground->TerrainAt(cell).key();
  snapshot.sources.ForEach([&](const SourceByHandle& each) {
    if (each.source->holder == nullptr && each.source->footprint.Contains(cell))
      what = each.source->kind->key();
  });
  const Vec spot = ground->CentreOf(cell);
  return fmt::format("the {} at {:g}, {:g} (column {}, row {})", what, spot.x, spot.y, cell.column,
                     cell.row);
}

std::string VerdictOn(const SenseModel& sense_model, const Reception& reception, double attention,
                      const std::string& obstacle) {
  if (sense_model.Perceptible(reception.value)) {
    return Reaches(reception.value, attention)
               ? "perceived"
               : fmt::format("too faint to catch its attention, which takes {:.3g}", attention);
  }
  if (reception.sense == nullptr) return "it has no sense for this medium";
  if (reception.closed) return fmt::format("its {} is closed", reception.sense->name());
  if (reception.untouched) return "it is not in contact";
  if (reception.field == SenseField::kOutsideArc) {
    return fmt::format("it is outside the {:g} degree arc of its {}", reception.sense->arc(),
                       reception.sense->name());
  }
  if (reception.field == SenseField::kBeyondRange) {
    return fmt::format("it is beyond the {:g} m range of its {}", reception.sense->range(),
                       reception.sense->name());
  }
  if (!obstacle.empty() && (reception.path.walls == 0 ||
                            sense_model.Perceptible(reception.value / reception.path.walls))) {
    return obstacle + " is in the way";
  }
  if (reception.path.walls == 0) return "a container or a pocket is in the way";
  if (reception.lens == 0) return "what it wears is in the way";
  return reception.dazzle < 1 && sense_model.Perceptible(reception.value / reception.dazzle)
             ? "it is dazzled"
             : "too faint to perceive at all";
}

class Explainer {
 public:
  Explainer(const StimulusSnapshot& snapshot, const AttributeReader& reader,
            const std::string& about, v1::InspectResponse& response)
      : snapshot_(snapshot),
        ground_(snapshot.ground.get()),
        reader_(reader),
        about_(Lowercase(about)),
        response_(response) {}

  // `absent` is the verdict if the source can be perceived, but is not in the scene.
  void Lasting(const SenseModel& sense_model, const PerceptionState* source,
               const EncodedStimulus& stimulus, std::string_view absent = "") {
    if (response_.explanations_size() >= kMaxExplanations) return;
    const Reception reception = sense_model.Of(source, stimulus);
    // Most things have stimuli of touch and warmth that nobody is receiving.
    if (about_.empty() && (reception.sense == nullptr || reception.untouched)) return;
    const bool unasked = source == nullptr || IsSensation(*stimulus.medium);
    if (!absent.empty() && source->relay_end != nullptr && about_.empty()) return;
    v1::StimulusReport* out = Add(sense_model, source, stimulus.Decode(), reception,
                                  unasked ? sense_model.AttentionThreshold(reception) : 0);
    if (out == nullptr || absent.empty() || !out->perceived()) return;
    out->set_perceived(false);
    out->set_verdict(std::string(absent));
  }

  void Unlit(const SenseModel& sense_model, const PerceptionState& source, const World& world) {
    v1::Stimulus none;
    none.set_medium(std::string(kLight));
    none.mutable_source()->set_handle(Raw(source.handle));
    if (v1::StimulusReport* out = Add(sense_model, &source, none,
                                      sense_model.Of(&source, EncodedStimulus(world, none)), 0)) {
      out->set_verdict("no light falls on it, or it gives none back");
    }
  }

  void Action(const SenseModel& sense_model, const Emission& emission) {
    const Reception reception = sense_model.Of(emission);
    ground_ = emission.ground.get();
    if (about_.empty() && reception.untouched) return;
    v1::StimulusReport* out =
        Add(sense_model, emission.origin.get(), emission.stimulus, reception,
            sense_model.AttentionThreshold(reception) / SenseModel::kSuddenness);
    if (out == nullptr) return;
    const v1::Action& action = emission.stimulus.action();
    const uint64_t id = emission.stimulus.id();
    out->set_verb(action.verb());
    out->set_perceived(sense_model.Notices(emission, reception));
    const bool got = out->perceived();
    AddAttribute(*out, "verb", action.verb(), action.minimum(),
                 got ? reader_.ReadVerb(action, reception.value, id) : "");
    if (action.words().empty()) return;
    const bool own = out->source_id() == Raw(sense_model.observer().id);
    const double distinct = action.has_dialog() && !own ? action.dialog().clarity() : 1;
    AddAttribute(*out, "words", action.words(), WordsThreshold(action),
                 got ? reader_.ReadWords(action, reception.value, id, distinct) : "");
  }

 private:
  static void AddAttribute(v1::StimulusReport& out, const std::string& name,
                           const std::string& shown, double threshold, const std::string& read) {
    v1::AttributeReport& attribute = *out.add_attributes();
    attribute.set_name(name);
    attribute.set_shown(shown);
    attribute.set_threshold(threshold);
    attribute.set_read(read);
  }

  bool Wanted(const PerceptionState* source, const v1::Stimulus& stimulus) const {
    if (response_.explanations_size() >= kMaxExplanations) return false;
    if (about_.empty() || about_ == stimulus.medium()) return true;
    if (source == nullptr) return false;
    return about_ == std::to_string(Raw(source->id)) ||
           about_ == std::to_string(stimulus.emitter()) || about_ == Lowercase(source->name) ||
           (source->kind != nullptr && about_ == Lowercase(source->kind->key())) ||
           about_ == Lowercase(ShownAs(stimulus.source(), kKindAttribute)) ||
           about_ == Lowercase(ShownAs(stimulus.source(), kNameAttribute));
  }

  v1::StimulusReport* Add(const SenseModel& sense_model, const PerceptionState* source,
                          const v1::Stimulus& stimulus, const Reception& reception,
                          double attention) {
    if (!Wanted(source, stimulus)) return nullptr;
    v1::StimulusReport& out = *response_.add_explanations();
    out.set_source(Label(source, stimulus.source()));
    const PerceptionState* emitter =
        source != nullptr && source->relay_end != nullptr ? source->relay_end.get() : source;
    if (emitter != nullptr && emitter->exit == nullptr) out.set_source_id(Raw(emitter->id));
    out.set_medium(stimulus.medium());
    out.set_intensity(reception.intensity);
    out.set_distance(reception.path.metres);
    out.set_falloff(reception.path.falloff);
    out.set_walls(reception.path.walls);
    if (reception.sense != nullptr) {
      out.set_sense(reception.sense->name());
      out.set_power(reception.power);
    }
    out.set_strongest(reception.strongest);
    out.set_dazzle(reception.dazzle);
    out.set_lens(reception.lens);
    out.set_focus(reception.focus);
    out.set_reception(reception.value);
    out.set_perceived(sense_model.Perceptible(reception.value));
    out.set_field(reception.field == SenseField::kWithin ? 1 : 0);
    out.set_obstacle(ObstacleOf(snapshot_, ground_, reception.path));
    out.set_verdict(VerdictOn(sense_model, reception, attention, out.obstacle()));
    const Evidence evidence{&stimulus.source(), reception.value, stimulus.id()};
    for (const v1::Attribute& attribute : stimulus.source().attributes()) {
      // It is read when the kind is.
      if (IsRevealed(attribute)) continue;
      const auto read = out.perceived() ? reader_.Read(attribute, evidence) : std::nullopt;
      AddAttribute(out, attribute.property().name(), TextOf(ValueOf(attribute.property())),
                   1 / attribute.intensity(), read ? TextOf(*read) : "");
    }
    return &out;
  }

  const StimulusSnapshot& snapshot_;
  // That of the stimulus in hand.
  const Ground* ground_;
  const AttributeReader& reader_;
  const std::string about_;
  v1::InspectResponse& response_;
};

}  // namespace

void Perceiver::Explain(const std::string& about, v1::InspectResponse& response) const {
  Sources sources = *snapshot_->images;
  snapshot_->sources.ForEach([&](const SourceByHandle& each) { sources.push_back(each.source); });
  // In order of arrival. If there are too many to explain, the nearest come first.
  const bool many = sources.size() * 2 > kMaxExplanations;
  std::ranges::sort(sources, {}, [&](const SourcePtr& source) {
    const double metres = Distance(source->motion.At(time_), sense_model_->position());
    return std::pair(many ? metres : 0, source->visit);
  });

  Explainer explainer(*snapshot_, reader_, about, response);
  const SenseModel model = sense_model_->Thorough();
  for (const EncodedStimulus& stimulus : *snapshot_->ambient)
    explainer.Lasting(model, nullptr, stimulus);
  for (const SourcePtr& source : sources) {
    if (source->handle == self_ && about.empty()) continue;
    const bool absent = Find(source->handle) == nullptr && !source->IsRelayedAmbience();
    const std::string_view why = !absent ? ""
                                 : source->relay_end != nullptr
                                     ? "it is perceived already, more directly"
                                     : "its scene is full of what it receives better";
    for (const EncodedStimulus& stimulus : *source->stimuli)
      explainer.Lasting(model, source.get(), stimulus, why);
    // An unlit thing has no light stimulus, so its absence needs an explanation.
    const bool unlit = std::ranges::none_of(*source->stimuli, [](const EncodedStimulus& stimulus) {
      return stimulus.medium->key() == kLight;
    });
    if (unlit && source->relay_end == nullptr && !source->kind->key().empty())
      explainer.Unlit(model, *source, world_);
  }
  for (const auto& [burst, then, received] : bursts_) {
    const SenseModel model_then = then->Thorough();
    for (const Emission& emission : burst->emissions()) explainer.Action(model_then, emission);
  }
}

}  // namespace umwelt
