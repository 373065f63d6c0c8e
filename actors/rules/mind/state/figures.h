// Between what a creature perceives of somebody, and how a belief describes them.
#pragma once

#include "actors/rules/core/world.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

inline bool IsOneself(const v1::Likeness& figure) {
  return figure.role() == v1::Likeness::ROLE_SPEAKER;
}

// All that was made out. `scene` has what it wears.
v1::Likeness FigureOf(const Thing& thing, const Scene& scene);

// Enough of a Thing to look up a relationship with.
Thing ThingOf(const World& world, const v1::Likeness& figure);

// Whether the figure tells one of its kind from another: by a face, a name, a look or a garment.
bool IsDistinctive(const World& world, const v1::Likeness& figure);

// Whether a thing is who a distinctive figure seems to be. A name counts for more than a
// description, and a face for more than that, except that a disguise as the only miller passes for
// the miller.
bool Fits(const World& world, const v1::Likeness& figure, const Thing& thing, const Scene& scene);

}  // namespace umwelt
