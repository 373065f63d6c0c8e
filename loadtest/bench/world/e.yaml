places: {e: {size: [40, 40]}}
