# yaml-language-server: $schema=.umwelt/schema.json
#
# Sorts of things and creatures. Whatever is left out, such as a weight, is estimated.
kinds:
  apple:
    is: item
    colour: red
    edible: true
    mass: 150 g

  # What it does is in scripts/bell.lua.
  bell:
    adjectives: [bronze]
    description: It is green with age, but its rope is new.
    line: A bronze bell hangs from a post.
    properties: {rung: 0}

  cat:
    is: creature
    adjectives: [tabby]
    mass: 4 kg
    posture: sitting
    range: place
    brain:
      both:
        - wander: {every: 1 min}
