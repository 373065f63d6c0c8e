# Things to do, for `offers`.
opportunities:
  eat: {do: eat}
  graze: {do: graze, lasts: 3 s, when: {above: {its.growth: 0.4}}}
  sit: {do: sit, lasts: 30 s, users: any}
  attack: {do: attack, users: any}
  mate: {do: mate, lasts: 3 s, when: {above: {its.growth: 0.9}}}
  talk: {do: tell, lasts: 3 s}
  greet: {do: gesture, words: nods to, lasts: 2 s, when: {is: human}}
