// Perceiver::Explain: the sense's arithmetic, written out for a builder.
#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "actors/rules/perception/perceiver.h"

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

std::string VerdictOn(const SenseModel& sense_model, const Reception& reception, double attention) {
  if (sense_model.Perceptible(reception.value)) {
    return Reaches(reception.value, attention)
               ? "perceived"
               : fmt::format("too faint to catch its attention, which takes {:.3g}", attention);
  }
  if (reception.sense == nullptr) return "it has no sense for this medium";
  if (reception.closed) return fmt::format("its {} is closed", reception.sense->name());
  if (reception.untouched) return "it is not in contact";
  if (reception.path.walls == 0) return "a container or a pocket is in the way";
  if (reception.lens == 0) return "what it wears is in the way";
  return reception.dazzle < 1 && sense_model.Perceptible(reception.value / reception.dazzle)
             ? "it is dazzled"
             : "too faint to perceive at all";
}

class Explainer {
 public:
  Explainer(const AttributeReader& reader, const std::string& about, v1::InspectResponse& response)
      : reader_(reader), about_(Lowercase(about)), response_(response) {}

  // A `duplicate` is an image of what is perceived more directly.
  void Lasting(const SenseModel& sense_model, const PerceptionState* source,
               const EncodedStimulus& stimulus, bool duplicate = false) {
    const Reception reception = sense_model.Of(source, stimulus);
    // Most things have stimuli of touch and warmth that nobody is receiving.
    if (about_.empty() && (reception.sense == nullptr || reception.untouched)) return;
    const bool unasked = source == nullptr || IsSensation(*stimulus.medium);
    if (duplicate && about_.empty()) return;
    v1::StimulusReport* out = Add(sense_model, source, stimulus.Decode(), reception,
                                  unasked ? sense_model.AttentionThreshold(reception) : 0);
    if (out == nullptr || !duplicate || !out->perceived()) return;
    out->set_perceived(false);
    out->set_verdict("it is perceived already, more directly");
  }

  void Unlit(const SenseModel& sense_model, const PerceptionState& source,
             const v1::Medium& light) {
    v1::Stimulus none;
    none.set_medium(light.key());
    none.mutable_source()->set_handle(Raw(source.handle));
    if (v1::StimulusReport* out = Add(sense_model, &source, none,
                                      sense_model.Of(&source, EncodedStimulus(light, none)), 0)) {
      out->set_verdict("no light falls on it, or it gives none back");
    }
  }

  void Action(const SenseModel& sense_model, const Emission& emission) {
    const Reception reception = sense_model.Of(emission);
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
      out.set_power(reception.sense->power());
    }
    out.set_strongest(reception.strongest);
    out.set_dazzle(reception.dazzle);
    out.set_lens(reception.lens);
    out.set_focus(reception.focus);
    out.set_reception(reception.value);
    out.set_perceived(sense_model.Perceptible(reception.value));
    out.set_verdict(VerdictOn(sense_model, reception, attention));
    const Evidence evidence{&stimulus.source(), reception.value, stimulus.id()};
    for (const v1::Attribute& attribute : stimulus.source().attributes()) {
      const auto read = out.perceived() ? reader_.Read(attribute, evidence) : std::nullopt;
      AddAttribute(out, attribute.property().name(), TextOf(ValueOf(attribute.property())),
                   1 / attribute.intensity(), read ? TextOf(*read) : "");
    }
    return &out;
  }

  const AttributeReader& reader_;
  const std::string about_;
  v1::InspectResponse& response_;
};

}  // namespace

void Perceiver::Explain(const std::string& about, Time now, v1::InspectResponse& response) const {
  Explainer explainer(reader_, about, response);
  const auto sense_model = MakeSenseModel(*snapshot_, now);
  for (const EncodedStimulus& stimulus : *snapshot_->ambient)
    explainer.Lasting(*sense_model, nullptr, stimulus);
  for (const SourcePtr& source : snapshot_->sources) {
    if (source->handle == self_ && about.empty()) continue;
    const bool duplicate =
        source->original != Handle::kNone && scene_->Find(source->handle) == nullptr;
    for (const EncodedStimulus& stimulus : *source->stimuli)
      explainer.Lasting(*sense_model, source.get(), stimulus, duplicate);
    // An unlit thing has no light stimulus, so its absence needs an explanation.
    const bool unlit = std::ranges::none_of(*source->stimuli, [](const EncodedStimulus& stimulus) {
      return stimulus.medium->key() == kLight;
    });
    if (unlit && source->relay_end == nullptr && !source->kind->key().empty()) {
      explainer.Unlit(*sense_model, *source, world_.medium(kLight));
    }
  }
  for (const auto& [burst, then, received] : bursts_) {
    for (const Emission& emission : *burst) explainer.Action(*then, emission);
  }
}

}  // namespace umwelt
