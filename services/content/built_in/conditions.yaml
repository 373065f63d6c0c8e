# Named tests, for `when`.
conditions:
  hungry: {above: {hunger: 0.5}}
  tired: {above: {fatigue: 0.5}}
