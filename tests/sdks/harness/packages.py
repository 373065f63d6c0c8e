"""Builds an SDK's package, and installs it away from the checkout."""

import importlib
import os
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

from tests.support.programs import BUILD, SOURCE, TIMEOUT

MISSING_TOOL = 77


def run(*command, folder):
    # NuGet would take an earlier package of the same version from its cache.
    variables = os.environ | {"NUGET_PACKAGES": str(folder / "nuget")}
    done = subprocess.run(command, cwd=folder, env=variables, text=True, timeout=TIMEOUT,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode == MISSING_TOOL:
        raise unittest.SkipTest(done.stdout.strip())
    if done.returncode:
        raise AssertionError(f"{command[0]} has failed:\n{done.stdout}")


def build_package(language, folder):
    packages = folder / "packages"
    packages.mkdir()
    if language == "cpp":
        run("cmake", "--install", BUILD, "--component", "client", "--prefix", packages / "prefix",
            folder=folder)
    else:
        run(SOURCE / "services/client" / language / "package", packages, folder=folder)
    [package] = packages.iterdir()
    return package


def install_driver(language, folder):
    """Returns the program."""
    folder = Path(folder)
    package, home = build_package(language, folder), folder / "driver"
    home.mkdir()
    run(SOURCE / "tests/sdks" / language / "install", package, home, folder=folder)
    return home / "driver"


def import_python_sdk():
    """For setUpModule. Returns umwelt.client from its wheel, and lets umwelt.v1 be imported."""
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    with zipfile.ZipFile(build_package("python", folder)) as wheel:
        wheel.extractall(folder / "installed")
    sys.path.append(str(folder / "installed"))
    return importlib.import_module("umwelt.client")
