places: {b: {size: [40, 40]}}
