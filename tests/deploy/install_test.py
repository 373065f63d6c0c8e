"""What `cmake --install` and `./dev package` give, used away from the checkout."""

import shutil
import socket
import stat
import unittest

from tests.support.programs import BUILD, TIMEOUT, SOURCE, ProgramTest


class Installation(ProgramTest):
    def setUp(self):
        super().setUp()
        self.output("cmake", "--install", BUILD, "--prefix", self.home / "first")
        self.prefix = (self.home / "first").rename(self.home / "moved since")
        self.umwelt = self.prefix / "bin/umwelt"

    def test_the_sample_world_resumes_from_any_folder(self):
        self.serve()
        self.assertIn("The Bakery", self.play("north\n"))
        self.assertEqual(self.stop(), 0)
        self.assertTrue((self.home / ".local/state/umwelt/sample.db").exists())

        self.serve(cwd="/")
        self.assertEqual(self.admin("inspect", "Ann")["place"], "bakery")

    def test_a_store_that_is_named_is_the_only_one(self):
        self.serve("--store", "mine.db")
        self.assertEqual(list(self.home.rglob("*.db")), [self.home / "mine.db"])

    def test_a_variable_names_the_world(self):
        self.output(self.umwelt, "new", "mygame")
        self.variables["UMWELT_WORLD"] = "mygame"
        self.serve()
        self.assertNotEqual(self.admin("status")["world"], "Hollowmere")
        self.assertEqual(list(self.home.rglob("*.db")), [self.home / "mygame.db"])

    def test_a_missing_sample_world_is_named(self):
        shutil.rmtree(self.prefix / "share/umwelt/worlds")
        result = self.attempt(self.umwelt, "serve")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"not installed in {self.prefix}/share/umwelt/worlds/sample", result.stderr)

    def test_a_state_folder_that_cannot_be_made_is_named(self):
        (self.home / ".local").write_text("in the way")
        result = self.attempt(self.umwelt, "serve")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "cannot make .*/.local/state/umwelt .*--store")

    def test_systemd_is_told_once_it_is_ready(self):
        for name in (str(self.home / "notify"), f"@{self.home}"):
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
                systemd.bind(name.replace("@", "\0"))
                systemd.settimeout(TIMEOUT)
                self.variables["NOTIFY_SOCKET"] = name
                self.serve()
                self.assertEqual(systemd.recv(100), b"READY=1")
                self.assertEqual(self.stop(), 0)

    def test_the_client_library_goes_into_a_shared_object(self):
        libraries = sorted(self.prefix.rglob("*.a"))
        self.assertEqual(len(libraries), 3)
        self.output("c++", "-shared", "-o", "plugin.so",
                    "-Wl,--whole-archive", *libraries, "-Wl,--no-whole-archive")


@unittest.skipUnless(shutil.which("dh"), "there is no debhelper; ./dev package installs it")
class DebianPackages(ProgramTest):
    def test_they_hold_all_that_is_needed(self):
        library, server = self.output(SOURCE / "deploy/debian/build", BUILD, self.home).split()
        root = self.home / "root"
        self.output("dpkg-deb", "--raw-extract", server, root)
        self.umwelt = root / "usr/bin/umwelt"
        self.assertEqual(self.output(self.umwelt, "--version"),
                         "umwelt " + self.output("dpkg-deb", "--field", server, "Version"))
        self.serve()
        self.assertIn("The Village Square", self.play("look\n"))

        self.assertEqual({path.name for path in (root / "usr/share/umwelt").rglob("*.proto")},
                         {path.name for path in (SOURCE / "proto").rglob("*.proto")})
        self.assertTrue((root / "lib/systemd/system/umwelt.service").exists())
        self.assertEqual((root / "DEBIAN/conffiles").read_text(), "/etc/umwelt/umwelt.env\n")
        self.assertEqual(stat.S_IMODE((root / "etc/umwelt/umwelt.env").stat().st_mode), 0o600)
        self.assertIn("libcaf-core", self.output("dpkg-deb", "--field", server, "Depends"))

        contents = self.output("dpkg-deb", "--contents", library)
        self.assertIn("usr/include/umwelt/client/player.h", contents)
        self.assertIn("cmake/Umwelt/UmweltConfig.cmake", contents)
