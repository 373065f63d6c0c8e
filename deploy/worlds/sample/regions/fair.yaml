# All that happens here is in scripts/: a shop, a brawl and a spell.
region:
  key: fair
  name: Hollowmere Fair

kinds:
  # It dies of this many wounds. See combat.lua.
  fighter:
    properties: {health: 10}

  bruiser:
    is: [human, fighter]
    pronoun: he
    adjectives: [bald]
    description: He will fight anybody who starts it, for as long as he is winning.
    range: place
    life: {}
    brain:
      right:
        - retaliate: {grudge: 30 s, when: {not: badly-hurt}}
      left:
        - yield: {when: badly-hurt}

  pedlar:
    is: human
    pronoun: she
    adjectives: [sharp-eyed]
    description: Ask for "prices", then "buy" from her stall, or "sell" to it.
    contents: [{kind: coin, count: 10}]
    brain: {left: [answer]}

  stall:
    adjectives: [striped]
    container: true
    material: wood
    longest: 2 m
    capacity: 200 l

  # Its price is in coins. See shop.lua.
  ware:
    is: item
    properties: {price: 1}

  bun:
    is: [ware, food]
    adjectives: [sticky]
    mass: 80 g

  cudgel:
    is: ware
    properties: {price: 2, damage: 3}
    material: wood
    mass: 900 g
    longest: 60 cm

  charm:
    is: ware
    adjectives: [bone]
    description: Scratched on it are the words "disguise" and "dispel".
    properties: {price: 3, charges: 3}
    mass: 30 g

  purse:
    is: item
    adjectives: [lost]
    container: true
    material: leather
    mass: 40 g
    capacity: 200 ml
    contents: [{kind: coin, count: 6}]

# See illusion.lua.
influences:
  seems-sheep: {seems: sheep}
  seems-wolf: {seems: wolf}
  seems-loaf: {seems: loaf}

places:
  fair:
    name: The Fair
    description: >
      Bunting sags between a stall and a roped-off ring, where a board says "Strike him if you dare".
      The green lies north.
    size: [6, 6]
    outdoors: true
    ambient:
      - {medium: light, intensity: 1, what: paper lanterns}
    exits:
      north: green
    population:
      - {kind: pedlar, at: [-2, 1]}
      - kind: stall
        at: [-2, 0]
        contents:
          - {kind: bun, count: 2, respawn: 5 min}
          - {kind: cudgel, respawn: 10 min}
          - {kind: charm, respawn: 10 min}
      - {kind: bruiser, at: [1, 1], respawn: 2 min}
      - {kind: purse, respawn: 10 min}
