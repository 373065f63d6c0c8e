kinds:
  # People and animals.
  traveller:
    is: human
    description: Dusty to the knees, and plainly not from here.
    # Nobody knows a traveller's name until they are introduced.
    stranger: true
    appearance: traveller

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

  sheep:
    is: creature
    colour: grey
    mistaken_for: [wolf]
    appearance: sheep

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

  apple:
    is: food
    colour: red
    taste: autumn

  satchel:
    is: item
    adjectives: [leather]
    keywords: [bag]
    container: true

  torch:
    is: item
    flame: {burns: 6 h}
    appearance: torch

  iron-key:
    is: item
    noun: key
    adjectives: [iron]
    description: A mill wheel is stamped on its bow.

  brass-key:
    is: item
    noun: key
    adjectives: [brass]

  coin:
    is: item
    adjectives: [silver]

  # Things that stay put.
  well:
    adjectives: [mossy]
    line: A mossy well stands in the middle of the square.
    description: Somebody has hung a bucket on the crank, and somebody else has stolen the rope.

  basket:
    adjectives: [wicker]
    container: true

  strongbox:
    keywords: [box, chest]
    container: true
    state: locked
    key: brass-key

influences:
  baking:
    properties: {perfume: fresh bread}
    shows:
      smell: {perfume: 5}
