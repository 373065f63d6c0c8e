# Each party has a copy of its own. See scripts/crypt.lua.
region:
  key: crypt
  name: The Crypt
  instanced: {idle: 5 min, wakes: barrow}

kinds:
  wight:
    is: [human, fighter]
    adjectives: [withered]
    description: It has lain here long, and would like to go on.
    properties: {health: 3}
    range: place
    life: {}
    brain:
      right:
        - retaliate: {grudge: 60 s}

places:
  crypt-stair:
    name: The Crypt Stair
    description: Worn steps lead up to the heath, and a low arch opens to the north.
    size: [3, 3]
    ambient:
      - {medium: light, intensity: 1, what: a pale glow}
    exits:
      up: barrow
      north: crypt-tomb

  crypt-tomb:
    name: The Tomb
    description: Stone beds line the walls, and one of them is empty.
    size: [2, 2]
    ambient:
      - {medium: light, intensity: 1, what: a pale glow}
    exits:
      south: crypt-stair
    population:
      - wight
      - {kind: coin, count: 30}
