information:
  price:
    type: number
    query: What does wool fetch
    statement: "Wool fetches {} pence"
  poacher:
    type: word
    values: [the farmer, the shepherd, the carter, the reeve]
    query: Who is the poacher

kinds:
  pebble: {is: item, material: stone, mass: 50 g}
  bench: {seat: true, material: wood, mass: 30 kg, longest: 2 m, capacity: 300 l, max_weight: 400 kg}

  grass:
    is: plant
    noun: tuft of grass
    life: {room: $plant_room m2, bite: 0.25}
    brain:
      right:
        - needs: {lifespan: 1 h}
        - grow: {takes: 4 min}
        - seed: {every: 5 min}

  hare:
    is: animal
    shape: quadruped
    mass: 4 kg
    senses: {sight: 4, hearing: 10}
    range: region
    life: {room: $hare_room m2}
    feelings:
      wolf: {scared: 1}
    brain:
      right:
        - needs: {hunger: 15 min, meal: 0.5, starve: 15 min, lifespan: 90 min}
        - grow: {takes: 8 min}
        - forage: {eats: grass}
        - flee: {within: 5 m}
      left:
        - breed: {every: 6 min, crowd: $hare_crowd}
        - wander: {every: 1 min, roam: 0.6}

  wolf:
    is: animal
    plural: wolves
    shape: quadruped
    mass: 35 kg
    speed: 4 m/s
    senses: {sight: 10, smell: 100}
    range: region
    knows: region
    life: {room: 1 m2}
    brain:
      right:
        - needs: {hunger: 5 h, starve: 3 h, fatigue: 12 min, lifespan: 6 h}
        - grow: {takes: 15 min}
        - forage: {eats: carcass, topic: none}
        - hunt: {prey: hare}
        - wander: {every: 10 s, roam: 1, when: hungry, weight: 2.5}
      left:
        - rest: {takes: 5 min, at_home: true}
        - breed: {every: 12 min, crowd: $wolf_crowd, at_home: true}

  local:
    is: human
    range: place
    feelings:
      human: {tender: 0.3}
    brain:
      right:
        - socialise: {every: 2 min}
        - wander: {every: 2 min}
      left:
        - answer
        - obey
        - ask: {about: [price, poacher], every: 3 min}
        - gossip: {about: [price, poacher], every: 2 min}
  farmer: {is: local, believes: {price: 12}, voice: {clarity: 0.8}}
  shepherd: {is: local, believes: {poacher: the carter}}
  carter: {is: local, confusion: predefined, lies: {poacher: the shepherd}}
  reeve: {is: local, confusion: probability}
  # It carries rumours from parish to parish.
  pedlar:
    is: local
    range: world
    brain:
      right: [{wander: {every: 40 s, roam: 0.9}}]
      left: [answer, gossip]
