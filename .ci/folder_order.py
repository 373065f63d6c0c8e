"""Checks that C++ includes follow the order of folders in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

CHECKED = ("actors", "services", "loadtest", "deploy")
DOC = "docs/architecture.md"


def stated_order(root: Path) -> list[str]:
    section = (root / DOC).read_text().split("\n## Folders\n")[1].split("\n## ")[0]
    return re.findall(r"^\| `([\w/]+)` \|", section, re.MULTILINE)


def problems(root: Path) -> Iterator[str]:
    rank = {folder: number for number, folder in enumerate(stated_order(root))}
    unused = set(rank)
    for top in CHECKED:
        for path in sorted([*root.glob(f"{top}/**/*.h"), *root.glob(f"{top}/**/*.cc")]):
            name = path.relative_to(root)
            folder = str(name.parent)
            unused.discard(folder)
            if folder not in rank:
                yield f"{name}: {DOC} does not list {folder}"
                continue
            for header in re.findall(r'^#include "(.+/.+)"', path.read_text(), re.MULTILINE):
                used = str(Path(header).parent)
                if used != "umwelt/v1" and rank.get(used, len(rank)) > rank[folder]:
                    yield f"{name}: includes {header}, which {DOC} does not list before {folder}"
    for folder in sorted(unused):
        yield f"{DOC}: {folder} has no C++"


if __name__ == "__main__":
    found = list(problems(Path(sys.argv[1])))
    print(*found, sep="\n", end="\n" if found else "", file=sys.stderr)
    sys.exit(1 if found else 0)
