kinds:
  # What all the imported creatures have in common. Short senses keep thousands of them cheap.
  spawned:
    is: animal
    range: place
    senses: {sight: {range: 15 m}, hearing: {range: 15 m}, smell: none}
    brain:
      both:
        - wander: {roam: 0}
