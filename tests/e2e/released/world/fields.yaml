places:
  yard:
    size: [3, 3]
    exits: {west: {to: hall, door: gate}}
