# The ring, and beside it a moor in four pieces. This folder is laid over a copy of ../world.
format: 1
id: simulated-border
name: The Simulated Border
playable:
  - {kind: tinker, start: market, death: {wakes: quay, with: belongings}}
  - {kind: tailor, start: mill, death: {wakes: quay, with: belongings}}
  - {kind: soldier, start: quay, death: {wakes: quay, with: belongings}}
  - {kind: sailor, start: cave, death: {wakes: quay, with: belongings}}
  - {kind: beggar, start: market, death: {wakes: quay, with: belongings}}
  - {kind: porter, start: mill}
  - {kind: warden, start: cave}
  - {kind: drover, start: moor, at: [-3, 3]}
  - {kind: ranger, start: moor, at: [3, 3]}
  - {kind: pilgrim, start: moor, at: [3, -3]}
kinds:
  drover: {is: human}
  ranger: {is: human}
  pilgrim: {is: human}
