# The far end of the village, where people gossip, beg, lie and mishear.
region:
  key: green
  name: Hollowmere Green

information:
  thief:
    type: word
    values: [the miller, the tinker, a fox, a stranger]
    query: Who stole the well rope
    statement: "It was {} who stole the well rope"
    keywords: [rope]
    harm: 0.3
  price:
    type: number
    query: What does a loaf cost
    statement: "A loaf costs {} coins"
    friendly: "For you, a loaf is just {} coins"
    hostile: "For the likes of you, a loaf is {} coins"
    keywords: [cost]
    common: true
  # Whoever sees one of these done has news to tell.
  embrace: {type: deed, verbs: gesture, words: embraces, did: embraced, harm: -0.2}
  pat: {type: deed, verbs: gesture, words: pats, did: patted, harm: -0.1}
  snub: {type: deed, verbs: gesture, words: sneers at, did: sneered at, harm: 0.15, becomes: shove}
  shove: {type: deed, verbs: gesture, words: shoves, did: shoved, harm: 0.3, becomes: attack}

relationships:
  - {between: [goodwife, innkeeper], intimacy: 0.8, attitude: 0.6}
  - {between: [miller, tinker], intimacy: 0.3, attitude: [-0.7, -0.2]}
  - {between: [widow, ploughboy], intimacy: 0.8, attitude: 0.8}
  - {between: [widow, dairymaid], intimacy: 0.8, attitude: 0.8}

kinds:
  villager:
    is: human
    range: region
    knows: region
    believes: {food: orchard}
    suspicion: 0.9
    feelings:
      human: {tender: 0.2}
    offers:
      embrace:
        do: gesture
        words: embraces
        intimacy: 0.3
        lasts: 3 s
        when: {is: villager, above: {attitude: 0.3}}
      snub:
        do: gesture
        words: sneers at
        effect: {attitude: -0.2, angry: 0.1}
        when: {is: villager, below: {attitude: -0.05}}
      shove:
        do: gesture
        words: shoves
        effect: {attitude: -0.4, angry: 0.3}
        when: {is: villager, below: {attitude: -0.3}}
    brain:
      right:
        # An apple is a meal.
        - needs: {hunger: 40 min, appetite: 0.002, fatigue: 30 min}
        - forage: {eats: food}
        - rest: {takes: 2 min}
        - routine: {at: inn, when: {hours: [18, 23]}}
        - wander: {every: 90 s}
      left:
        - answer
        - obey
        - ask: {about: [thief, price, news], every: 3 min}
        - gossip: {about: [thief, news], every: 1 min}
        - socialise: {every: 1 min}

  innkeeper:
    is: villager
    pronoun: he
    adjectives: [stout]
    range: place
    believes: {price: 2}
    confusion: probability
    feelings:
      human: {tender: 0.6, happy: 0.3}
    contents: [{kind: apple, respawn: 5 min}]

  goodwife:
    is: villager
    pronoun: she
    plural: goodwives
    description: Nothing happens in Hollowmere before she has heard of it.
    believes: {thief: the miller}
    feelings:
      human: {excited: 0.5, tender: 0.2}

  miller:
    is: villager
    pronoun: he
    adjectives: [sour]
    confusion: predefined
    lies: {thief: the tinker, shove: tinker}
    feelings:
      human: {angry: 0.3, tender: -0.5}

  tinker:
    is: villager
    description: He talks round a mouthful of rivets.
    pronoun: he
    voice: {clarity: 0.7}

  beggar:
    is: villager
    adjectives: [ragged]
    feigns: {tender: 0.6, sad: 0.7}
    brain:
      right:
        - needs: {hunger: 15 min, appetite: 0.002}
        - forage: {topic: none}
        - wander: {every: 2 min, roam: 0.3}
      left:
        - answer
        - ask: {for: apple, when: hungry}
        - gossip: {about: [thief, news], every: 2 min}
        - socialise: {every: 2 min}

  # The orchard's family, each with a dislike of their own.
  widow:
    is: villager
    pronoun: she
    feelings:
      goodwife: {tender: -0.4}

  ploughboy:
    is: villager
    pronoun: he
    voice: {clarity: 0.8}
    feelings:
      beggar: {tender: -0.4}

  dairymaid:
    is: villager
    pronoun: she
    voice: {clarity: 0.8}
    feelings:
      tinker: {tender: -0.4}

  dog:
    is: creature
    adjectives: [shaggy]
    appearance: dog
    speed: 2 m/s
    senses: {hearing: 10, smell: 100}
    shape: quadruped
    mass: 20 kg
    knows: region
    # It makes itself understood with its tail.
    voice: {medium: light}
    feelings:
      human: {tender: 0.5, happy: 0.5}
      cat: {angry: 0.8}
    offers:
      pat: {do: gesture, words: pats, lasts: 3 s, when: {is: human}}
    brain:
      right:
        - needs: {hunger: 20 min, appetite: 0.007}
        - forage: {eats: food}
        - wander: {every: 1 min, stay_in_region: true}
      left:
        - obey
        - socialise

  mouser:
    is: cat
    noun: cat
    adjectives: [ginger]
    description: It keeps one eye on the dog.
    range: region
    feelings:
      dog: {scared: 0.8}
    offers:
      growl: {do: gesture, words: growls at, lasts: 2 s, when: {is: dog}}
    brain:
      both: [{flee: {within: 6 m}}]
      right: [{wander: {every: 45 s}}]

  settle:
    adjectives: [oak]
    seat: true
    material: wood
    mass: 30 kg
    longest: 1.4 m
    capacity: 150 l
    max_weight: 200 kg

  hearth:
    material: stone
    longest: 1.5 m
    offers:
      warm: {do: gesture, words: gets warm at, lasts: 20 s, users: 2}

places:
  green:
    name: The Green
    description: >
      Geese have cropped the grass short. The inn stands to the north, an orchard to the west and
      a fair to the south, and the square lies east.
    size: [12, 12]
    outdoors: true
    exits:
      east: square
      north: inn
      west: orchard
      south: fair
    offers:
      hum: {do: emote, words: hums a tune, lasts: 5 s, when: {is: human}}
    population: [goodwife, beggar, dog, tinker]

  inn:
    name: The Drowned Bell
    description: Everybody here is talking at once.
    size: [8, 6]
    ambient:
      - {medium: sound, intensity: 2, what: a din of voices}
    exits:
      south: green
    population: [innkeeper, miller, settle, hearth]

  orchard:
    name: The Orchard
    description: Old trees lean on their props, and drop what they cannot hold.
    size: [14, 10]
    outdoors: true
    exits:
      east: green
    population:
      - mouser
      - widow
      - ploughboy
      - dairymaid
      - {kind: apple, count: 4, respawn: 5 min}
