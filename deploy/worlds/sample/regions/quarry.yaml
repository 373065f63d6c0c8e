# A region for trying out mass and size: see docs/bulk.md.
region:
  key: quarry
  name: The Quarry

materials:
  slate: 2.8

doors:
  lodge-door:
    adjectives: [plank]
    state: open
    entrance: [0.9 m, 2 m]

places:
  quarry:
    name: The Quarry
    description: >
      Grey terraces climb toward the sky. The quarrymen's lodge stands to the east, and a shaft
      leads down. Beside it, a hole no wider than a hand breathes cold air.
    size: [7, 7, 20]
    outdoors: true
    exits:
      north: lane
      east: {to: lodge, door: lodge-door}
      down: {to: cave, entrance: 0.5 m2, description: Iron rungs go down a narrow shaft.}
      hole: {to: cave, entrance: [10 cm, 10 cm], description: It echoes.}
    population:
      - bench
      - elephant
      - {kind: rope, respawn: 10 min}
      - slab

  lodge:
    name: The Quarrymen's Lodge
    description: Everything here is coated in grey dust, and most of it is dented.
    size: [5, 4]
    exits:
      west: {to: quarry, door: lodge-door}
    population:
      - kettle
      - staff
      - sack
      - scabbard
      - {kind: sword, count: 2}
      - dirk
      - cotton
      - cup
      - {kind: barrel, contents: [{kind: water, amount: 40 l, respawn: 10 min}]}
      - alms-box
      - {kind: penny, count: 2}

  cave:
    name: A Great Cave
    description: Daylight falls through a shaft and a small hole, and never finds the walls.
    size: [7, 7, 30]
    exits:
      up: {to: quarry, entrance: 0.5 m2}
    population:
      - {kind: flask, contents: [{kind: marsh-gas, amount: 500 ml}]}

kinds:
  # Those who work here. Each can be played.
  ogre: {is: human, mass: 140 kg, description: Mostly shoulders.}
  dwarf: {is: human, mass: 46 kg, longest: 4 ft, description: Mostly beard.}
  elephant:
    is: creature
    shape: quadruped
    mass: 4 t
    description: It hauls the slate, when it cares to.
  dragon:
    is: creature
    shape: winged
    longest: 12 m
    description: It has come about the vacancy in blasting.

  bench:
    seat: true
    material: wood
    longest: 2 m
    mass: 30 kg
    capacity: 285 l
    description: It was built for four men, and has been polished by many more.

  rope: {is: item, material: hemp, mass: 3 kg, longest: 20 m}
  slab: {is: item, adjectives: [slate], material: slate, shape: sheet, longest: 2 m}
  staff: {is: item, adjectives: [wooden], material: wood, mass: 1 kg, longest: 2 m}
  penny: {is: item, adjectives: [copper], material: copper, mass: 5 g}
  sack: {is: item, container: true, material: cloth, mass: 300 g, capacity: 50 l, longest: 80 cm}

  kettle:
    is: item
    adjectives: [iron]
    container: true
    material: iron
    mass: 30 kg
    longest: 1 m
    capacity: 0.26 m3
    max_weight: 500 kg
    max_depth: 0.5 m
    entrance: 0.79 m2

  alms-box:
    noun: box
    adjectives: [alms]
    container: true
    state: locked
    key: brass-key
    material: wood
    longest: 30 cm
    entrances:
      lid: [30 cm, 30 cm]
      slot: {area: 1 cm2, always_open: true}

  sword: {is: item, material: steel, mass: 1.2 kg, longest: 1 m}
  dirk: {is: item, material: steel, mass: 300 g, longest: 40 cm}
  cotton: {is: item, article: some, material: cotton, mass: 9 g, longest: 30 cm}
  scabbard:
    is: item
    container: true
    material: leather
    flexible: false
    mass: 300 g
    longest: 80 cm
    capacity: 170 ml
    protrusion: 25 cm
    entrance: 4 cm2
    snug: true

  barrel: {container: true, material: wood, capacity: 100 l, tight: true}
  cup: {is: item, adjectives: [clay], container: true, material: clay, capacity: 250 ml}
  flask: {is: item, container: true, state: closed, material: glass, capacity: 500 ml}
  marsh-gas: {noun: gas, adjectives: [marsh], material: methane}
