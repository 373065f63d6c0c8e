opportunities:
  # A mob strikes only those whom it has come to dislike, or always did. Nobody has a `life` to lose.
  attack: {do: attack, users: any, lasts: 10 s, when: {below: {attitude: -0.5}}}

kinds:
  item:
    portable: true
    posture: lying
    offers:
      scavenge: {do: take, when: {above: {my.greed: 0, distance: 0}}}
