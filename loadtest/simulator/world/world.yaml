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
