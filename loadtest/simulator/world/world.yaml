# Eight Places in a ring, two to a region. bots/ring.h has the same names.
format: 1
id: simulated-ring
name: The Simulated Ring
playable:
  - {kind: tinker, start: market, death: {wakes: quay, with: belongings}}
  - {kind: tailor, start: mill, death: {wakes: quay, with: belongings}}
  - {kind: soldier, start: quay, death: {wakes: quay, with: belongings}}
  - {kind: sailor, start: cave, death: {wakes: quay, with: belongings}}
  - {kind: beggar, start: market, death: {wakes: quay, with: belongings}}
  # Each stays beside a door. The porter's belongs to a Place in another shard.
  - {kind: porter, start: mill}
  - {kind: warden, start: cave}
  # They use the library, and their gold and gems are counted at the end.
  - {kind: broker, start: gate, kit: [{kind: gold, count: 500}, {kind: gem, count: 4}]}
  - {kind: banker, start: field, kit: [{kind: gold, count: 500}, {kind: gem, count: 4}]}
  - {kind: factor, start: cliff, kit: [{kind: gold, count: 500}, {kind: gem, count: 4}]}
library: [auctions, groups, mail]
kinds:
  mortal: {is: human, life: {}}
  tinker: {is: mortal}
  tailor: {is: mortal}
  soldier: {is: mortal}
  sailor: {is: mortal}
  beggar: {is: mortal}
  porter: {is: human}
  warden: {is: human}
  broker: {is: human}
  banker: {is: human}
  factor: {is: human}
  gold: {is: item, noun: ducat, stacks: true, mass: 1 g}
  gem: {is: item, mass: 1 g}
  goat: {is: creature, brain: {both: [{wander: {every: 6 s, roam: 1}}]}}
  ruby: {is: item}
  token: {is: item}
  coin: {is: item}
  window: {relays: {light: 1, sound: 1}}
doors:
  wicket: {noun: wicket, state: open}
  grille: {noun: grille, state: open}
