// Turns what entities do into action stimuli.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

struct Action {
  std::string_view verb;
  // Null if the action was done from elsewhere. It then comes from the object, or from all around.
  Entity* subject = nullptr;
  Entity* object = nullptr;
  Entity* target = nullptr;
  std::string words;
  std::string direction;
  // See v1::Stimulus.
  bool everywhere = false;
  const v1::Dialog* dialog = nullptr;
  std::optional<v1::Rapport> rapport;
  // The subject has just had the object in its hands, and so knows how many it is.
  bool handled = false;
};

// The action is as visible as its subject, and is felt by its subject and target.
void EmitVisible(PlaceContext& place, const Action& action);

// Only the subject and the target perceive the action.
void EmitFelt(PlaceContext& place, const Action& action);

// See v1::Action for `intimacy`.
void Emit(PlaceContext& place, const Action& action, std::string_view medium, double intensity,
          double intimacy = 0);

}  // namespace umwelt
