places: {f: {size: [40, 40]}}
