// Attributes that are read exactly by whoever makes out the kind, and by nobody else.
#pragma once

#include <string_view>

#include "umwelt/v1/stimulus.pb.h"

namespace umwelt {

// Such an attribute has no intensity of its own.
inline bool IsRevealed(const v1::Attribute& attribute) { return attribute.intensity() == 0; }

// The names have a blank, and so are those of no property that a kind can reveal.
// A stack's RoughCount.
inline constexpr std::string_view kRoughCountAttribute = "rough count";
// In an action on a stack, for whoever handles it: its exact count in `integer`, and the kind that
// it feels like in `text`.
inline constexpr std::string_view kHandledAttribute = "as handled";

inline const v1::Property* FindRevealed(const v1::Party& party, std::string_view name) {
  for (const v1::Attribute& attribute : party.attributes()) {
    if (IsRevealed(attribute) && attribute.property().name() == name) return &attribute.property();
  }
  return nullptr;
}

}  // namespace umwelt
