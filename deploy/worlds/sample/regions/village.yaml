region:
  key: village
  name: Hollowmere

doors:
  bakery-door:
    adjectives: [blue]
    state: open

places:
  square:
    name: The Village Square
    description: >
      Crooked houses lean together around a patch of cobbles. A painted sign creaks over the bakery
      to the north, a tower leans over the south side, the green lies west, and a lane runs east
      toward the trees.
    size: [8, 8]
    outdoors: true
    ambient:
      - {medium: light, intensity: 0.05, what: the stars}
    exits:
      north: {to: bakery, door: bakery-door}
      south: study
      west: green
      east: {to: lane, description: The lane dips between two hedges.}
    details:
      sign, painted sign: A golden loaf, and under it the words "Since before you were hungry".
      cobbles: They are worn as smooth as eggs.
    population:
      - {kind: well, at: [0, 0]}
      - cat

  bakery:
    name: The Bakery
    description: The oven fills one wall, and its heat fills the rest.
    size: [5, 4]
    exits:
      south: {to: square, door: bakery-door}
    details:
      oven: Its mouth is black, and wide enough to sleep in.
    population:
      - baker
      - kind: basket
        contents:
          - {kind: iron-key, respawn: 10 min}
      - {kind: loaf, count: 3, respawn: 2 min}

  lane:
    name: Mill Lane
    description: >
      Hedges close in on both sides. The square lies west, the wood east, a quarry south, and a
      causeway north.
    outdoors: true
    exits:
      west: square
      east: wood-edge
      south: quarry
      north: causeway
