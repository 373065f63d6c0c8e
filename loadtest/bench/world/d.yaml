places: {d: {size: [40, 40]}}
