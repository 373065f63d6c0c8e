# Some of its names are markup, which the page must show as it is.
format: 1
name: <i>Glasswick</i>
playable: [{kind: human, start: square}]

information:
  thief: {type: word, values: [<u>the miller</u>, the tinker]}

relationships: [{between: [goodwife, liar], intimacy: 0.5, attitude: 0.5}]

influences:
  glamour: {seems: ruby}

kinds:
  ruby: {is: item}
  pebble: {is: item}
  charm: {is: item, influences: [glamour]}
  rat: {is: creature, mass: 300 g}
  gossip:
    is: human
    range: place
    voice: {pace: 50 ms}
    feelings: {human: {tender: 0.8}}
    brain:
      left:
        - answer
        # Hearsay never settles it, so the talk goes on for as long as a test needs.
        - ask: {about: thief, to: liar, every: 2 s, trust: 1}
  goodwife: {is: gossip, believes: {thief: <u>the miller</u>}}
  liar:
    is: gossip
    confusion: predefined
    believes: {thief: <u>the miller</u>}
    lies: {thief: the tinker}

region: town
places:
  square:
    name: <img src=//elsewhere.invalid/x> Square
    size: [3, 3]
    exits: {north: inn, east: lane, down: cellar}
    population: [charm, pebble]
  inn:
    name: The Inn
    size: [2, 2]
    exits: {south: square}
    population: [goodwife, gossip, liar]
  cellar:
    name: The Cellar
    dark: true
    exits: {up: square}
    population: [rat, pebble]
