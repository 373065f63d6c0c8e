# The ring with dealers. This folder is laid over a copy of ../world.
format: 1
id: simulated-economy
name: The Simulated Economy
playable:
  - {kind: tinker, start: market, death: {wakes: quay, with: belongings}}
  - {kind: tailor, start: mill, death: {wakes: quay, with: belongings}}
  - {kind: soldier, start: quay, death: {wakes: quay, with: belongings}}
  - {kind: sailor, start: cave, death: {wakes: quay, with: belongings}}
  - {kind: beggar, start: market, death: {wakes: quay, with: belongings}}
  # Each stays beside a door. The porter's belongs to a Place in another shard.
  - {kind: porter, start: mill}
  - {kind: warden, start: cave}
  # Their gold and gems are counted at the end.
  - {kind: broker, start: gate, kit: [{kind: gold, count: 500}, {kind: gem, count: 4}]}
  - {kind: banker, start: field, kit: [{kind: gold, count: 500}, {kind: gem, count: 4}]}
  - {kind: factor, start: cliff, kit: [{kind: gold, count: 500}, {kind: gem, count: 4}]}
library: [auctions, groups, mail]
kinds:
  broker: {is: human}
  banker: {is: human}
  factor: {is: human}
  gold: {is: item, noun: ducat, stacks: true, mass: 1 g}
  gem: {is: item, mass: 1 g}
