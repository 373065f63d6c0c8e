# Steal the crown. The guards know only what they see and hear, and scripts/keep.lua and
# scripts/throw.lua have the rest.
region:
  key: keep
  name: Blackmere Keep

terrains:
  grass: {appearance: grass}
  planks: {appearance: planks}

kinds:
  # By moonlight he knows an intruder within 10 m, and by torchlight as far as he can see. He hears
  # a walk within about 10 m and a run through a wall, but never a sneak.
  guard:
    is: human
    pronoun: he
    description: He looks straight ahead, and listens to everything else.
    appearance: guard
    range: place
    opens_doors: true
    speed: 1.6 m/s
    senses:
      sight: {arc: 120, range: 25 m}
      hearing: 2
    # Anybody can tell a guard by his mail, so guards do not come to look at each other.
    sound: the clink of mail
    shows:
      sound: {intensity: 0.03, kind: 1000}
    footsteps: 0.4
    brain:
      right: &alert
        - challenge
        - chase: {quarry: [traveller, dwarf, ogre], do: seize}
        - investigate: {ignores: guard, within: 15 m, looks: 12 s}
      # With no route, he keeps the post where he is placed.
      left: [patrol]

  watchman: {is: guard, plural: watchmen, adjectives: [shivering]}
  sentry: {is: guard, plural: sentries, adjectives: [tall]}

  sergeant:
    is: guard
    adjectives: [grizzled]
    brain:
      right: *alert
      left:
        - patrol: {route: [[-10, 13], [-10, 4], [-10, 13], [10, 13], [10, 4], [10, 13]], pause: 2 s}

  # No brighter than 1, or it would dazzle and hide all that is in the shadows.
  wall-torch:
    noun: torch
    adjectives: [wall]
    description: Its bracket is low enough to reach.
    posture: hanging
    appearance: torch
    flame: {intensity: 1, range: 5 m, lit: true}
    material: wood
    mass: 1 kg

  brazier:
    description: The only warm thing in the keep.
    appearance: brazier
    glow: {intensity: 1, range: 3 m}
    material: iron
    mass: 30 kg

  keep-gate:
    is: door
    noun: gate
    adjectives: [studded]
    description: It is well oiled, and nobody has thought to bar it.
    blocks: {as: wall, size: [3, 1]}

  hall-door: {is: door, adjectives: [carved]}

  winch:
    adjectives: [rusty]
    description: Its chain runs through the postern, to a plank over the moat. You could use it.
    material: iron
    mass: 80 kg

  stone:
    is: item
    adjectives: [smooth]
    description: It fits the hand. Try "throw stone at 5 0".
    material: stone
    mass: 200 g

  crown:
    is: item
    adjectives: [jet]
    description: The Crown of Blackmere. The sun has not risen here since it was last worn.
    appearance: crown
    wearable: true
    material: silver
    mass: 900 g

places:
  causeway:
    name: The Causeway
    description: >
      The day ends halfway along it. Blackmere Keep stands to the north, under a moon that never
      sets. The lane lies south, and the downs west. A notice is nailed to a post.
    dark: true
    ambient: &moonlight
      - {medium: light, intensity: 0.1, what: moonlight}
    players_only: true
    exits:
      north: {to: keep, arrive: [0, -14]}
      south: lane
      west: {to: downs, arrive: [10, 0]}
    details:
      notice, post: >
        "A fortune for the crown in the hall." Somebody has added: "SNEAK, do not RUN. Keep behind
        them, and out of the light. THROW a stone."

  keep:
    name: Blackmere Keep
    description: >
      A bridge crosses the moat to the gatehouse. Beyond it lies the bailey, with a stable to the
      west and a pond to the east, and in the north the hall, where a light burns behind glass.
    dark: true
    ambient: *moonlight
    # The middle cell is at 0, 0, so the corners are at 20, 15 either way.
    ground:
      legend: {"~": water, "%": thicket, "o": glass, "=": planks, ",": grass}
      rows: |
        #########################################
        #.......................................#
        #.......................................#
        #.......................................#
        #%%%....................................#
        #%%%..........#############.............#
        #%%%..........#...........#.............#
        #%%%%%........#...........#.............#
        #%%%%%%.......o...........o..........%%%#
        #%%%%%%.......o...........o..........%%%#
        #%%%%%%.......#...........#.........%%%%#
        #%%%%%........#...........#.........%%%%#
        #.............##o###.###o##.........%%%%#
        #.................#...#..............%%%#
        #.................#...#.................#
        #.......................................#
        #...######..............................#
        #...######..............................#
        #...######.......###....................#
        #...######..............................#
        #...######........................~~~...#
        #...######.......................~~~~~..#
        #................................~~~~~..#
        #...............#########o###....~~~~~..#
        #...............#...........#%%..~~~~~..#
        #...........................#%%...~~~...#
        #...............#...........#%%.........#
        ##.################...###################
        ~~~~~~~~~~~~~~~~~~~===~~~~~~~~~~~~~~~~~~~
        ,,,,,,,,,,,,,,,,,,,...,,,,,,,,,,,,,,,,,,,
        ,,,,,,,,,,,,,,,,,,,...,,,,,,,,,,,,,,,,,,,
    exits:
      south: {to: causeway, area: {at: [0, -15], size: [3, 1]}}
    population:
      # The bank and the gatehouse.
      - {kind: stone, count: 3, at: [1, -14], respawn: 5 min}
      - {kind: torch, at: [-1, -14], respawn: 10 min}
      - {kind: keep-gate, at: [0, -12]}
      - {kind: watchman, at: [2, -10], facing: east, respawn: 2 min}
      - {kind: brazier, at: [6, -10]}
      # The bailey.
      - {kind: sentry, at: [0, 2], facing: south, respawn: 2 min}
      - {kind: sergeant, at: [10, 13], facing: west, respawn: 2 min}
      - {kind: wall-torch, at: [-6, 3]}
      - {kind: wall-torch, at: [6, 3]}
      - {kind: wall-torch, at: [0, 15]}
      - {kind: wall-torch, at: [20, -2]}
      - {kind: winch, at: [-18, -11]}
      # The hall.
      - {kind: hall-door, at: [0, 3]}
      - {kind: brazier, at: [0, 9]}
      - {kind: crown, at: [0, 8], respawn: 2 min}
