opportunities:
  # A mob strikes only those whom it has come to dislike, or always did.
  attack: {do: attack, users: any, lasts: 10 s, when: {below: {attitude: -0.5}}}

kinds:
  item:
    portable: true
    posture: lying
    offers:
      scavenge: {do: take, when: {above: {my.greed: 0, distance: 0}}}
  # scripts/fighting.lua reads these properties.
  human:
    is: creature
    pronoun: they
    opens_doors: true
    offers: [greet]
    properties: {health: 30, damage: 2, gold: 100}
  mob:
    is: creature
    life: {carcass: corpse}
    properties: {health: 1, damage: 1, gold: 0}
  corpse: {is: carcass, noun: corpse, edible: false}
