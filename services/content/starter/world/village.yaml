# yaml-language-server: $schema=.umwelt/schema.json
#
# A file's Places are a region, which one node runs. An exit is one-way, so write the way back too.
places:
  square:
    name: The Village Square
    description: A few low houses stand around a patch of cobbles.
    exits: {east: orchard}
    population: [bell]

  orchard:
    description: Old trees lean over the long grass.
    outdoors: true
    exits: {west: square}
    population:
      - cat
      - {kind: apple, count: 3, respawn: 2 min}
