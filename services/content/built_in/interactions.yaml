# What each verb does to a relationship.
interactions:
  ask: {intimacy: 0.02}
  tell: {intimacy: 0.02}
  order: {intimacy: 0.02}
  gesture: {intimacy: 0.05, attitude: 0.05}
  give: {intimacy: 0.1, attitude: 0.3, tender: 0.2, happy: 0.2}
  mate: {intimacy: 0.3, attitude: 0.2, tender: 0.2}
  threaten: {attitude: -0.3, scared: 0.2, angry: 0.2, tender: -0.2}
  attack: {attitude: -0.8, scared: 0.6, angry: 0.4, tender: -0.6}
