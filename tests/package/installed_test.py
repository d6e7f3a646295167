"""The installed package, through CMake and pkg-config."""

import unittest

from support import (CXX, HAS_SHARED, OPTIONAL_PACKAGES, ROOT, attempt, build_project, definitions, hiding, install,
                     needed_by, new_folder, pkg_config, run)

HELLO = ROOT / "examples/hello"
PREFIX = install()
LIBRARIES = next(PREFIX.rglob("pkgconfig")).parent


def find(arguments, language="CXX", **variables):
    """Configures a project that does nothing but look for the package."""
    folder = new_folder()
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.25)\nproject(game {language})\nfind_package(tickback {arguments})\n")
    result = attempt("cmake", "-S", folder, "-B", folder / "build", *definitions({"CMAKE_PREFIX_PATH": PREFIX} | variables))
    return result.returncode, " ".join(result.stdout.split())


class WithCMake(unittest.TestCase):
    def test_hello_static(self):
        hello = build_project(HELLO, CMAKE_PREFIX_PATH=PREFIX, tickback_SHARED_LIBS="OFF") / "hello"
        self.assertIn("hits on screen", run(hello))
        self.assertNotIn("tickback_core", needed_by(hello))

    @unittest.skipUnless(HAS_SHARED, "needs BUILD_SHARED_LIBS")
    def test_hello_shared_needs_no_package_that_is_behind_the_libraries(self):
        hidden = hiding("Sodium", *OPTIONAL_PACKAGES)
        hello = build_project(HELLO, CMAKE_PREFIX_PATH=PREFIX, CMAKE_CXX_FLAGS="-fvisibility=hidden", **hidden) / "hello"
        self.assertIn("hits on screen", run(hello))
        self.assertLessEqual({"tickback_core", "tickback_lab"}, needed_by(hello))

    def test_a_component_needs_only_its_own_packages(self):
        bare = {"tickback_SHARED_LIBS": "OFF", **hiding(*OPTIONAL_PACKAGES)}
        for arguments in "REQUIRED", "REQUIRED COMPONENTS core udp world query":
            status, output = find(arguments, **bare)
            self.assertEqual(status, 0, output)
        status, output = find("REQUIRED COMPONENTS core demo telepathy", **bare)
        self.assertNotEqual(status, 0)
        self.assertIn("tickback::demo needs zstd, which was not found", output)
        self.assertIn("tickback::telepathy is not installed", output)

    def test_a_game_written_for_an_earlier_version_is_served(self):
        self.assertEqual(find("0.0.1 REQUIRED COMPONENTS base")[0], 0)
        self.assertNotEqual(find("99 REQUIRED COMPONENTS base")[0], 0)


class WithPkgConfig(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.object = new_folder() / "hello.o"
        flags = ["-std=c++20", "-fno-exceptions", "-fno-rtti", *pkg_config(PREFIX, "--cflags", "tickback-lab")]
        run(CXX, *flags, "-c", HELLO / "hello.cpp", "-o", cls.object)

    def link_and_run(self, flags):
        hello = new_folder() / "hello"
        run(CXX, self.object, *flags, "-o", hello)
        self.assertIn("hits on screen", run(hello))
        return needed_by(hello)

    def test_the_flags_forbid_fused_multiply_adds(self):
        self.assertIn("-ffp-contract=off", pkg_config(PREFIX, "--cflags", "tickback-core"))

    def test_hello_static_with_all_of_every_library(self):
        flags = pkg_config(PREFIX, "--static", "--libs", "tickback")
        archives = {LIBRARIES / f"lib{flag[2:]}.a" for flag in flags if flag.startswith("-ltickback")}
        self.assertEqual(archives, set(LIBRARIES.glob("*.a")))
        others = [flag for flag in flags if not flag.startswith("-ltickback")]
        needed = self.link_and_run(["-Wl,--whole-archive", *archives, "-Wl,--no-whole-archive", *others])
        self.assertNotIn("tickback_core", needed)

    @unittest.skipUnless(HAS_SHARED, "needs BUILD_SHARED_LIBS")
    def test_hello_shared(self):
        needed = self.link_and_run([*pkg_config(PREFIX, "--libs", "tickback-lab"), f"-Wl,-rpath,{LIBRARIES}"])
        self.assertIn("tickback_core", needed)

    def test_the_core_links_libsodium_and_nothing_else(self):
        flags = pkg_config(PREFIX, "--static", "--libs-only-l", "tickback-core")
        self.assertEqual(set(flags) - {"-lpthread"}, {"-ltickback_core", "-ltickback_base", "-lsodium"})


if __name__ == "__main__":
    unittest.main()
