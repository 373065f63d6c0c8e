places: {c: {size: [40, 40]}}
