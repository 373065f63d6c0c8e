"""Fails if CTest's JUnit report has a skipped test that the machine could have been set up for."""

import sys
from xml.etree import ElementTree

# No package of Debian's gives these, so their tests may be skipped.
UNOBTAINABLE = (
    "CircleMUD", "UMWELT_TILED_WORLDS", "IPv6", "grpcurl", "dotnet", "read-only to root",
)


def wrongly_skipped(report: str) -> list[str]:
    return [
        test.attrib["name"]
        for test in ElementTree.parse(report).iter("testcase")
        if test.find("skipped") is not None
        and not any(word in test.findtext("system-out", "") for word in UNOBTAINABLE)
    ]


if __name__ == "__main__":
    skipped = wrongly_skipped(sys.argv[1])
    if skipped:
        sys.exit("ci: these tests must run, and were skipped:\n  " + "\n  ".join(skipped))
