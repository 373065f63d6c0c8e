# yaml-language-server: $schema=.umwelt/schema.json
#
# What holds for the whole world. Every other YAML file in this folder adds to it.
format: 1
id: RANDOM-ID  # Keeps other games out of its store.
name: My World
playable:
  - {kind: human, start: square, kit: [apple]}
