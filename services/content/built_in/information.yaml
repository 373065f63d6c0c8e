# The topics that creatures can ask and tell about in every world.
information:
  food: {type: place}
  danger: {type: place, warning: true, lasts: 2 min}
