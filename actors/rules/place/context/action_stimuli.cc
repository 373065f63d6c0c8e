#include "actors/rules/place/context/action_stimuli.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "actors/rules/core/verb.h"
#include "actors/rules/place/context/chronicle.h"
#include "actors/rules/stimuli/revealed.h"
#include "actors/rules/stimuli/stimulus_path.h"

namespace umwelt {
namespace {

constexpr double kFeltIntensity = 1;

// The default minimum reception for making out a verb, or telling its object and target from other
// things.
constexpr double kDefaultMinimum = 0.01;

bool IsDoneFromAfar(const World& world, std::string_view name) {
  const Verb* verb = world.FindVerb(name);
  return verb != nullptr && verb->range == Range::kAny;
}

// Emits the stimuli of one action, one for each medium.
class ActionEmitter {
 public:
  ActionEmitter(PlaceContext& place, const Action& action)
      : place_(place),
        action_(action),
        id_(place.random().Next()),
        minima_(place.world().FindMinima(action.verb)),
        from_afar_(IsDoneFromAfar(place.world(), action.verb)) {
    place.ShareGround();
    if (action.subject != nullptr) subject_.emplace(place.lasting().AppearanceOf(*action.subject));
    if (action.object != nullptr) object_.emplace(place.lasting().AppearanceOf(*action.object));
    if (action.target != nullptr) target_.emplace(place.lasting().AppearanceOf(*action.target));
  }

  const Appearance& subject() const { return *subject_; }
  uint64_t id() const { return id_; }

  void Emit(std::string_view medium, double intensity, double intimacy = 0) const {
    if (intensity <= 0 || (!place_.dispatcher().HasReceptorFor(place_.world().medium(medium)) &&
                           !place_.hooks().ListensFor(action_.verb))) {
      return;
    }
    const v1::ActionMinima& given =
        minima_ != nullptr ? *minima_ : v1::ActionMinima::default_instance();
    v1::Stimulus stimulus;
    stimulus.set_id(id_);
    stimulus.set_medium(std::string(medium));
    stimulus.set_intensity(intensity);
    stimulus.set_everywhere(action_.everywhere);
    if (subject_) stimulus.set_emitter(Raw(action_.subject->id));
    // An "occur" may have no source. Any other action has one, even if its subject is not here.
    if (subject_ || action_.verb != "occur") {
      v1::Party& source = *stimulus.mutable_source();
      if (subject_) source = subject_->In(medium);
      if (given.has_subject()) SetMinimum(source, given.subject());
    }

    v1::Action& done = *stimulus.mutable_action();
    done.set_verb(std::string(action_.verb));
    done.set_time_ms(MillisOf(place_.now()));
    done.set_minimum(given.has_action() ? given.action() : kDefaultMinimum);
    done.set_from_afar(from_afar_);
    done.set_chain(place_.script_queue().chain);
    if (object_)
      *done.mutable_object() = PassiveParty(*action_.object, *object_, medium, intensity);
    if (object_ && given.has_object()) SetMinimum(*done.mutable_object(), given.object());
    if (object_ && object_->count() > 0) AddHandled(*object_, *done.mutable_object());
    if (target_)
      *done.mutable_target() = PassiveParty(*action_.target, *target_, medium, intensity);
    if (target_ && given.has_target()) SetMinimum(*done.mutable_target(), given.target());
    done.set_words(action_.words);
    done.set_direction(action_.direction);
    done.set_intimacy(intimacy);
    if (action_.dialog != nullptr) *done.mutable_dialog() = *action_.dialog;
    if (action_.rapport) *done.mutable_rapport() = *action_.rapport;
    Entity* origin = action_.subject != nullptr ? action_.subject : action_.object;
    place_.hooks().OnAction(stimulus, origin);
    place_.dispatcher().Emit(std::move(stimulus), origin);
  }

 private:
  // An object or target reveals its attributes only if it is at hand, and only as well as it can
  // itself be seen or felt. A hidden door reveals none.
  v1::Party PassiveParty(const Entity& entity, const Appearance& appearance,
                         std::string_view medium, double intensity) const {
    v1::Party party = appearance.In(medium);
    party.set_minimum(kDefaultMinimum);
    const bool at_hand = !from_afar_ || entity.IsWithin(*action_.subject);
    const double share = appearance.IntensityIn(medium) * Exposure(entity, medium) / intensity;
    const bool hidden = entity.exit != nullptr && entity.exit->hidden();
    if (hidden || !at_hand || share <= 0 || (!IsVisual(medium) && medium != kTouch))
      party.clear_attributes();
    for (v1::Attribute& attribute : *party.mutable_attributes()) {
      attribute.set_intensity(attribute.intensity() * std::min(share, 1.0));
    }
    return party;
  }

  // The gain through an entity's holders. The subject and the target hide nothing, unless shut.
  double Exposure(const Entity& entity, std::string_view medium) const {
    double gain = 1;
    for (const Entity* held = &entity; held->holder != nullptr; held = held->holder) {
      const Entity& holder = *held->holder;
      if (action_.subject != nullptr && action_.subject->IsWithin(holder)) break;
      if (holder.shut() || (&holder != action_.subject && &holder != action_.target))
        gain *= WallGain(*holder.kind, holder.shut(), IsDisplayed(*held), medium);
    }
    return gain;
  }

  static void SetMinimum(v1::Party& party, double minimum) {
    party.set_minimum(minimum);
    for (v1::Attribute& attribute : *party.mutable_attributes()) {
      if (!IsRevealed(attribute)) attribute.set_intensity(1 / minimum);
    }
  }

  // What was split off a stack is in nobody's scene, and may be out of sight by now.
  void AddHandled(const Appearance& stack, v1::Party& party) const {
    if (action_.subject == nullptr ||
        !(action_.handled || action_.object->IsWithin(*action_.subject)))
      return;
    v1::Property& handled = *party.add_attributes()->mutable_property();
    handled.set_name(std::string(kHandledAttribute));
    handled.set_integer(static_cast<int64_t>(stack.count()));
    const v1::Party felt = stack.In(kTouch);
    for (const v1::Attribute& attribute : felt.attributes()) {
      if (attribute.property().name() == kKindAttribute)
        handled.set_text(attribute.property().text());
    }
  }

  PlaceContext& place_;
  const Action& action_;
  const uint64_t id_;
  const v1::ActionMinima* minima_;
  const bool from_afar_;
  std::optional<Appearance> subject_, object_, target_;
};

}  // namespace

void EmitVisible(PlaceContext& place, const Action& action) {
  const ActionEmitter emitter(place, action);
  NoteAct(place, action, emitter.id());
  for (const std::string_view medium : kVisualMedia) {
    emitter.Emit(medium, emitter.subject().IntensityIn(medium));
  }
  emitter.Emit(kTouch, kFeltIntensity);
}

void EmitFelt(PlaceContext& place, const Action& action) {
  ActionEmitter(place, action).Emit(kTouch, kFeltIntensity);
}

void Emit(PlaceContext& place, const Action& action, std::string_view medium, double intensity,
          double intimacy) {
  ActionEmitter(place, action).Emit(medium, intensity, intimacy);
}

}  // namespace umwelt
