kinds:
  # People and animals.
  traveller:
    is: [human, fighter]
    description: Dusty to the knees, and plainly not from here.
    # Nobody knows a traveller's name until they are introduced.
    stranger: true
    appearance: traveller
    life: {}

  baker:
    is: human
    pronoun: she
    adjectives: [floury]
    description: Her sleeves are rolled to the shoulder, and her eyebrows are white with flour.
    appearance: baker
    influences: [baking]
    brain:
      both:
        - wander: {every: 40 s, roam: 0}

  cat:
    is: creature
    adjectives: [tabby]
    posture: sitting
    description: It has one torn ear, and the air of owning the village.
    appearance: cat
    senses: {sight: 10, hearing: 10, smell: 10}
    brain:
      right:
        - wander: {every: 30 s, stay_in_region: true}
    shape: quadruped
    mass: 4 kg

  wolf:
    is: creature
    plural: wolves
    colour: grey
    relative_size: 200
    mistaken_for: [sheep]
    appearance: wolf
    speed: 2.5 m/s
    description: Lean, long in the leg, and in no hurry.
    senses: {hearing: 10, smell: 100}
    brain:
      both:
        - wander: {every: 25 s, stay_in_region: true}
    shape: quadruped
    longest: 2 m

  sheep:
    is: creature
    colour: grey
    mistaken_for: [wolf]
    appearance: sheep
    shape: quadruped
    mass: 60 kg

  # Things to carry.
  food:
    is: item
    edible: true

  loaf:
    is: food
    plural: loaves
    adjectives: [crusty]
    keywords: [bread]
    description: Still warm, and slashed three times across the top.
    taste: salt and rye
    feel: warm and rough
    appearance: loaf
    density: 0.3
    mass: 500 g
    longest: 25 cm

  apple:
    is: food
    colour: red
    taste: autumn
    shape: sphere
    mass: 150 g

  satchel:
    is: item
    adjectives: [leather]
    keywords: [bag]
    container: true
    material: leather
    mass: 600 g
    capacity: 12 l
    longest: 35 cm

  torch:
    is: item
    flame: {burns: 6 h}
    appearance: torch
    material: wood
    mass: 400 g
    longest: 50 cm

  iron-key:
    is: item
    noun: key
    adjectives: [iron]
    description: A mill wheel is stamped on its bow.
    material: iron
    mass: 90 g
    longest: 12 cm

  brass-key:
    is: item
    noun: key
    adjectives: [brass]
    material: brass
    mass: 20 g
    longest: 5 cm

  coin:
    is: item
    adjectives: [silver]
    material: silver
    mass: 5 g
    stacks: true

  # Things that stay put.
  well:
    adjectives: [mossy]
    line: A mossy well stands in the middle of the square.
    description: Somebody has hung a bucket on the crank, and somebody else has stolen the rope.
    material: stone
    longest: 1.5 m

  basket:
    adjectives: [wicker]
    container: true
    material: wicker
    longest: 50 cm

  strongbox:
    keywords: [box, chest]
    container: true
    state: locked
    key: brass-key
    material: iron
    shape: box
    longest: 60 cm

influences:
  baking:
    properties: {perfume: fresh bread}
    shows:
      smell: {perfume: 5}
