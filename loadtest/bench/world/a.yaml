places: {a: {size: [40, 40]}}
