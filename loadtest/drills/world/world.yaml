# Six Places in a ring, two to a region. A window in the first of each region shows the other two.
# That Place also limits its occupants, so that a traveller asks for room. trade_ring.h has its bots.
format: 1
name: The Trade Ring
playable:
  - {kind: tinker, start: market}
  - {kind: tailor, start: market}
  - {kind: soldier, start: market}
  - {kind: sailor, start: market}
  - {kind: beggar, start: market}
  - {kind: thief, start: market}
  - {kind: courier, start: market, kit: [parcel]}
  - {kind: grocer, start: market}
  - {kind: miller, start: mill}
  - {kind: ferryman, start: quay}
  - {kind: visitor, start: gate}
kinds:
  tinker: {is: human}
  tailor: {is: human}
  soldier: {is: human}
  sailor: {is: human}
  beggar: {is: human}
  thief: {is: human}
  courier: {is: human}
  grocer: {is: human}
  miller: {is: human}
  ferryman: {is: human}
  visitor: {is: human}
  ruby: {is: item}
  opal: {is: item}
  pearl: {is: item}
  token: {is: item}
  parcel: {is: item}
  scale: {is: item}
  sieve: {is: item}
  oar: {is: item}
  window: {relays: {light: 1, sound: 1}}
