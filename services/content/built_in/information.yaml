# The topics that creatures can ask and tell about in every world.
information:
  food: {type: place}
  danger: {type: place, warning: true, lasts: 2 min}
  news: {type: news, keywords: [gossip, rumours, rumors]}
  killing:
    type: deed
    verbs: die
    did: killed
    harm: 1
    lasts: 24 h
    keywords: [kill, killer, murder, murdered, murderer]
  attack: {type: deed, did: attacked, harm: 0.6, becomes: killing, lasts: 6 h, keywords: [hit]}
  threat: {type: deed, verbs: threaten, did: threatened, harm: 0.3, becomes: attack, lasts: 2 h}
  gift: {type: deed, verbs: give, did: "gave {object} to", harm: -0.2, lasts: 2 h}
