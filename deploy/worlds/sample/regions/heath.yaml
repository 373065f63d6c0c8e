# A wild region. Nothing here respawns: it all seeds, breeds and dies.
region:
  key: heath
  name: Harrow Heath

kinds:
  clover:
    is: plant
    noun: clump of clover
    appearance: clover
    life: {room: 64 m2, bite: 0.25}
    brain:
      right:
        - needs: {lifespan: 40 min}
        - grow: {takes: 5 min}
        - seed: {every: 5 min}

  rabbit:
    is: animal
    colour: brown
    appearance: rabbit
    shape: quadruped
    mass: 2 kg
    senses: {sight: 4, hearing: 10}
    range: region
    # It thumps the ground.
    voice: {medium: infrasound}
    life: {room: 50 m2, inherits: {speed: 0.02}}
    feelings:
      fox: {scared: 0.9}
    brain:
      right:
        - needs: {hunger: 10 min, meal: 0.5, starve: 10 min, fatigue: 20 min, lifespan: 1 h}
        - grow: {takes: 6 min}
        - forage: {eats: clover}
        - rest
        - wander: {every: 1 min, roam: 0.4}
      left:
        - flee: {within: 6 m}
        - breed: {every: 3 min, crowd: 7}

  fox:
    is: animal
    plural: foxes
    colour: red
    appearance: fox
    shape: quadruped
    mass: 7 kg
    speed: 3.5 m/s
    senses: {sight: 10, hearing: 10, smell: 10}
    range: region
    knows: region
    life: {room: 2 m2}
    brain:
      right:
        - needs: {hunger: 5 h, starve: 3 h, fatigue: 10 min, lifespan: 6 h}
        - grow: {takes: 10 min}
        - forage: {eats: carcass, topic: none}
        - hunt: {prey: rabbit}
        - wander: {every: 15 s, roam: 0.9, when: hungry, weight: 2.5}
      left:
        - rest: {takes: 4 min, at_home: true}
        - breed: {every: 12 min, crowd: 8, at_home: true}
        - wander: {every: 1 min, roam: 0}

places:
  heath-edge:
    name: The Edge of the Heath
    description: The trees give out, and the wind begins. Paths run north and east through the clover.
    size: [20, 20]
    outdoors: true
    exits:
      west: clearing
      north: barrow
      east: hollow
    population:
      - {kind: clover, count: 5}
      - {kind: rabbit, count: 4}

  barrow:
    name: The Long Barrow
    description: A green mound lies along the skyline, riddled with holes.
    size: [20, 20]
    outdoors: true
    exits:
      south: heath-edge
      east: ridge
      down: {to: warren, entrance: 100 cm2}
    population:
      - {kind: clover, count: 5}
      - {kind: rabbit, count: 4}

  warren:
    name: The Warren
    description: Roots hang from a low roof of sand.
    size: [15, 10, 0.4]
    exits:
      up: barrow
    population:
      - {kind: rabbit, count: 2}

  hollow:
    name: A Damp Hollow
    description: The clover grows thickest here, where the rain collects.
    size: [20, 20]
    outdoors: true
    exits:
      west: heath-edge
      north: ridge
      east: gorse
    population:
      - {kind: clover, count: 5}
      - {kind: rabbit, count: 4}

  ridge:
    name: Harrow Ridge
    description: From here the whole heath can be seen to move.
    size: [20, 20]
    outdoors: true
    exits:
      west: barrow
      south: hollow
    population:
      - {kind: clover, count: 5}
      - {kind: rabbit, count: 4}

  gorse:
    name: Among the Gorse
    description: Small bones lie about the mouth of an earth.
    size: [7, 7]
    outdoors: true
    exits:
      west: hollow
    population:
      - {kind: fox, count: 8}
