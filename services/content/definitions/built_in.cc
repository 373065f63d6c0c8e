#include "services/content/definitions/built_in.h"

#include <algorithm>
#include <string>

namespace umwelt::content {
namespace {

constexpr std::string_view kPrelude = R"yaml(
media:
  light:       {near: 10, falloff: 2}
  infrared:    {near: 10, falloff: 2}
  ultraviolet: {near: 10, falloff: 2}
  invisible:   {near: 10, falloff: 2}
  sound:       {near: 10, falloff: 2}
  ultrasound:  {near: 10, falloff: 2}
  infrasound:  {near: 50, falloff: 1}
  smell:       {near: 2, falloff: 1}
  magnetic:    {near: 1, falloff: 2}
  electric:    {near: 1, falloff: 2}
  life:        {near: 10, falloff: 2}
  magic:       {near: 10, falloff: 2}
  telepathy:   {near: 10, falloff: 1}
  feeling:     {near: 10, falloff: 1}
  touch:       {contact: true}
  taste:       {contact: true}

kinds:
  item:
    portable: true
    posture: lying
  creature:
    creature: true
    speed: 1.4 m/s
    posture: standing
    senses: [sight, hearing, touch, taste, smell]
    shows:
      life: {intensity: 1}
      infrared: {kind: 1}
  human:
    is: creature
    pronoun: they
    opens_doors: true
    offers: [greet]
  door:
    noun: door
    state: closed
    estimates: {shape: sheet, longest: 2 m}

# Kinds too. A world that writes one of these has a kind of its own, not a new base.
extras:
  animal:
    is: creature
    creature: true
    life: {}
  plant:
    creature: true
    posture: growing
    shows: {life: {intensity: 1}}
    life: {carcass: none}
    estimates: {mass: 1 kg, max_weight: 0}
  carcass:
    noun: carcass
    keywords: [carcass, corpse, body, remains]
    portable: true
    posture: lying
    edible: true
    rots: 10 min
  water: {material: water}
  beer: {material: water}
  wine: {material: water, density: 0.99}
  liquor: {material: water, density: 0.95}
  milk: {material: water}
  tea: {material: water}
  coffee: {material: water}

information:
  food: {type: place}
  danger: {type: place, warning: true, lasts: 2 min}

conditions:
  hungry: {above: {hunger: 0.5}}
  tired: {above: {fatigue: 0.5}}

opportunities:
  eat: {do: eat}
  graze: {do: graze, lasts: 3 s, when: {above: {its.growth: 0.4}}}
  sit: {do: sit, lasts: 30 s, users: any}
  attack: {do: attack, users: any}
  mate: {do: mate, lasts: 3 s, when: {above: {its.growth: 0.9}}}
  talk: {do: tell, lasts: 3 s}
  greet: {do: gesture, words: nods to, lasts: 2 s, when: {is: human}}

interactions:
  ask: {intimacy: 0.02}
  tell: {intimacy: 0.02}
  order: {intimacy: 0.02}
  gesture: {intimacy: 0.05, attitude: 0.05}
  give: {intimacy: 0.1, attitude: 0.3, tender: 0.2, happy: 0.2}
  mate: {intimacy: 0.3, attitude: 0.2, tender: 0.2}
  threaten: {attitude: -0.3, scared: 0.2, angry: 0.2, tender: -0.2}
  attack: {attitude: -0.8, scared: 0.6, angry: 0.4, tender: -0.6}
)yaml";

}  // namespace

const Node& Prelude(std::string_view section) {
  static const Node kNothing;
  static const Node kTree = [] {
    Node root;
    Problems none;
    BuildTree(std::string(kPrelude), kPreludeFile, root, none);
    return root;
  }();
  const auto found = std::ranges::find(kTree.children, section, &Node::key);
  return found == kTree.children.end() ? kNothing : *found;
}

}  // namespace umwelt::content
