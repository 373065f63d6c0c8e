"""Checks that each C++ header compiles alone. Its argument is the build folder."""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

FOLDERS = ("actors", "services", "loadtest", "tests")

# Parsing protobuf's headers anew for each of ours takes a quarter of an hour. So a header starts
# from the first of these that it includes anyway, precompiled.
PRECOMPILED = (
    "actors/actor_runtime.h",
    "actors/rules/place/context/place_context.h",
    "actors/rules/perception/scene.h",
    "services/store/core/store.h",
    "grpcpp/grpcpp.h",
    "actors/rules/core/world.h",
    "umwelt/v1/game.pb.h",
    "umwelt/v1/world.pb.h",
    "umwelt/v1/report.pb.h",
    "umwelt/v1/load.pb.h",
    "umwelt/v1/admin.pb.h",
    "umwelt/v1/state.pb.h",
    "absl/status/statusor.h",
)


@cache
def includes(header: str) -> frozenset[str]:
    """Follows the project's own headers to any depth."""
    if not Path(header).is_file():
        return frozenset()
    direct = re.findall(r'^#include ["<](.+)[">]', Path(header).read_text(), re.MULTILINE)
    return frozenset(direct).union(*map(includes, direct))


def check(build: str, scratch: Path) -> bool:
    libraries = ["pkg-config", "--cflags", "libpq", "lua5.4-c++"]
    compiler = ["clang++-19", "-std=c++20", "-w", "-I.", "-isystem", f"{build}/proto"]
    compiler += subprocess.check_output(libraries, text=True).split()

    def compiles(header: str, *flags: str) -> bool:
        source = scratch / header
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(f"#include <{header}>\n")
        return subprocess.run([*compiler, "-x", "c++-header", str(source), *flags]).returncode == 0

    def precompile(header: str) -> bool:
        return compiles(header, "-fpch-instantiate-templates", "-o", f"{scratch / header}.pch")

    def compiles_alone(header: str) -> bool:
        start = [f"{scratch / each}.pch" for each in PRECOMPILED if each in includes(header)]
        return compiles(header, "-fsyntax-only", *(["-include-pch", start[0]] if start else []))

    headers = {str(path) for folder in FOLDERS for path in Path(folder).rglob("*.h")}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all([*pool.map(precompile, PRECOMPILED)]) and all(
            [*pool.map(compiles_alone, sorted(headers.difference(PRECOMPILED)))]
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if check(sys.argv[1], Path(folder)) else 1)
