places:
  cellar: {size: [4, 4], exits: {south: hall}}
