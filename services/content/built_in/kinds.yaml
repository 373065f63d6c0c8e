# The base kinds, which a world can redefine.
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

# More kinds. Unlike a base kind, one of these counts as the world's own if a world redefines it.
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
