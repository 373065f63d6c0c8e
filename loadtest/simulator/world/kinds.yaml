kinds:
  mortal: {is: human, life: {}}
  tinker: {is: mortal}
  tailor: {is: mortal}
  soldier: {is: mortal}
  sailor: {is: mortal}
  beggar: {is: mortal}
  porter: {is: human}
  warden: {is: human}
  goat: {is: creature, brain: {both: [{wander: {every: 6 s, roam: 1}}]}}
  ruby: {is: item}
  token: {is: item}
  coin: {is: item}
  window: {relays: {light: 1, sound: 1}}
doors:
  wicket: {noun: wicket, state: open}
  grille: {noun: grille, state: open}
