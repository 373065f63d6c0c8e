# Everything here plays a trick on the senses.
region:
  key: tower
  name: The Conjurer's Tower

places:
  study:
    name: The Conjurer's Study
    description: >
      Shelves of oddments climb the walls. Steps go down into the dark, and a glazed door gives on a
      garden to the east.
    size: [6, 6]
    exits:
      north: square
      east: {to: garden, door: garden-door}
      down: cellar
    population:
      - {kind: telephone, at: [-2, 0]}
      - {kind: telephone-line, at: [-2, 0], channel: mill-line}
      - {kind: speaking-stone, count: 2, channel: stones}
      - kind: glass-case
        contents:
          - {kind: wand, respawn: 10 min}
          - {kind: puppet, respawn: 10 min}
          - {kind: spectacles, respawn: 10 min}
      - {kind: lead-bar, respawn: 10 min}
      - bell-pull
      - ghost

  garden:
    name: A Walled Garden
    description: Nothing has been weeded for years. A great horn is bolted to the wall.
    outdoors: true
    exits:
      west: {to: study, door: garden-door}
    population:
      - great-horn
      - chimes

  cellar:
    name: The Conjurer's Cellar
    description: The vault is whitewashed, and bare but for his experiments.
    dark: true
    size: [5, 5]
    ambient:
      - {medium: smell, what: wet stone}
    exits:
      up: study
    population:
      - cube
      - blue-lamp
      - yellow-lamp
      - {kind: mirror, at: [-2, 0]}
      - {kind: mirror, at: [2, 0]}

doors:
  garden-door:
    adjectives: [glazed]
    passes:
      closed: {light: 0.01}

kinds:
  # Relays.
  telephone:
    keywords: [phone]
    description: Whatever is said near it comes out of the one in the mill, and the other way about.
    relays: {sound: electric, electric: sound}
    material: wood
    mass: 4 kg

  telephone-line:
    noun: wire
    shows: {light: none}
    relays: {electric: 1}
    material: copper
    mass: 2 kg
    longest: 30 m
    flexible: true

  speaking-stone:
    is: item
    noun: stone
    adjectives: [speaking]
    feel: faintly warm
    relays: {sound: 1}
    material: stone
    mass: 300 g

  glass-case:
    noun: case
    adjectives: [glass]
    container: true
    state: closed
    passes:
      closed: {light: 1}
    material: glass
    shape: box
    longest: 80 cm

  mirror:
    adjectives: [tall]
    relays: {light: 0.9}
    material: glass
    shape: sheet
    longest: 1.8 m

  spectacles:
    is: item
    article: some
    keywords: [glasses]
    wearable: true
    lens: {invisible: light}
    material: glass
    mass: 30 g
    longest: 13 cm

  ghost:
    is: human
    pronoun: he
    adjectives: [mournful]
    description: He is still looking for his spectacles.
    shows:
      light: none
      infrared: none
      invisible: {kind: 10, identity: 1}

  # Light and colour.
  cube:
    colour: white
    feel: as smooth as ivory
    material: bone
    longest: 40 cm

  blue-lamp:
    noun: lamp
    colour: blue
    flame: {colour: blue}
    material: brass
    mass: 6 kg

  yellow-lamp:
    noun: lamp
    colour: yellow
    flame: {colour: yellow}
    material: brass
    mass: 6 kg

  # Stimuli from somewhere else.
  wand:
    is: item
    adjectives: [hazel]
    description: Use it on something, and for a minute that will look like gold.
    use: {influence: gilded, lasts: 1 min}
    material: wood
    shape: rod
    longest: 35 cm

  lead-bar:
    is: item
    noun: bar
    adjectives: [lead]
    appearance: lead-bar
    material: lead
    mass: 7.3 kg
    longest: 25 cm

  gold-bar:
    is: item
    noun: bar
    adjectives: [gold]
    appearance: gold-bar
    material: gold
    mass: 12.4 kg
    longest: 25 cm

  puppet:
    is: item
    description: Use it on somebody, with some words, and they will seem to say them.
    use:
      emit: {medium: sound, speaks: true, from: target}
    material: wood
    mass: 400 g
    longest: 30 cm

  bell-pull:
    noun: bell pull
    description: A label says "Bakery".
    use:
      emit: {medium: sound, what: a bell jangling, in: bakery}
    material: hemp
    mass: 300 g
    longest: 2 m

  great-horn:
    noun: horn
    adjectives: [great]
    description: They say that it can be heard everywhere.
    use:
      emit: {medium: sound, what: a distant horn, from: everywhere}
    material: bronze
    mass: 40 kg
    longest: 2 m

  chimes:
    article: some
    adjectives: [wind]
    sound: a tinkling
    shows: {sound: 0.05}
    material: brass
    mass: 500 g
    longest: 40 cm

influences:
  gilded:
    seems: gold-bar
