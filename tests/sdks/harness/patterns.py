"""What a step expects.

A mapping matches one that has at least its keys, where null stands for a key that is absent. A list
matches item by item, and a float within 2 cm. `?name` matches anything and keeps it, and `$name`
stands for that from then on, in requests too. These mappings are special:

{has: P}, {lacks: P}   some item or value matches P, or none does
{all: [P, Q]}          each pattern matches
{above: N}             a greater number
{contains: TEXT}       a text with that in it
{exactly: V}           a value equal to V, whose numbers are of the same types
"""

import json

TOLERANCE = 0.02


class Names:
    def __init__(self):
        self.values = {}

    def fill(self, value):
        match value:
            case dict():
                return {self.fill(key): self.fill(item) for key, item in value.items()}
            case list():
                return [self.fill(item) for item in value]
            case str() if value.startswith("$") and value != "$handle":
                return self.values[value[1:]]
        return value

    def match(self, pattern, value):
        return self._match(self.fill(pattern), value)

    def _match(self, pattern, value):
        items = list(value.values()) if isinstance(value, dict) else value or []
        match pattern:
            case {"has": inner}:
                return any(self._match(inner, item) for item in items)
            case {"lacks": inner}:
                return not any(self._match(inner, item) for item in items)
            case {"all": patterns}:
                return all(self._match(inner, value) for inner in patterns)
            case {"above": least}:
                return value is not None and float(value) > float(least)
            case {"contains": text}:
                return isinstance(value, str) and text in value
            case {"exactly": same}:
                return json.dumps(same, sort_keys=True) == json.dumps(value, sort_keys=True)
            case dict():
                return isinstance(value, dict) and all(
                    self._match(inner, value.get(key)) for key, inner in pattern.items())
            case list():
                return (isinstance(value, list) and len(pattern) == len(value)
                        and all(map(self._match, pattern, value)))
            case float():
                return isinstance(value, (int, float)) and abs(pattern - value) <= TOLERANCE
            case str() if pattern.startswith("?"):
                self.values[pattern[1:]] = value
                return value is not None
        return pattern == value
