"""Tickback built from source inside another project."""

import shutil
import unittest

from support import (CXX, OPTIONAL_PACKAGES, ROOT, attempt, build_project, copy_of, definitions, hiding, install,
                     needed_by, new_folder, pkg_config, run)

SMALL = ROOT / "tests/package/small"


def repository():
    """A git repository of the working tree's libraries, with whatever is not committed yet."""
    folder = new_folder()
    for name in "cmake", "examples", "include", "src":
        shutil.copytree(ROOT / name, folder / name)
    for name in "CMakeLists.txt", "LICENSE":
        shutil.copy(ROOT / name, folder)
    git = ("git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    run(*git, "init", "--initial-branch", "main")
    run(*git, "add", ".")
    run(*git, "commit", "--message", "Everything")
    return folder


def built_in(build):
    return {path.stem.removeprefix("libtickback_") for path in build.rglob("libtickback_*.a")}


class FetchContent(unittest.TestCase):
    """An engine that is built with -fno-exceptions -fno-rtti, and so builds Tickback with them."""

    @classmethod
    def setUpClass(cls):
        cls.build = build_project(ROOT / "tests/package/engine", TICKBACK_URL=repository().as_uri())

    def test_hello_runs(self):
        self.assertIn("hits on screen", run(self.build / "hello/hello"))

    def test_only_what_is_linked_is_built(self):
        # A lab links demos, so that it can record itself for the inspector.
        self.assertEqual(built_in(self.build), {"base", "core", "link", "lab", "demo", "platform"})

    def test_the_core_has_no_exceptions(self):
        (core,) = self.build.rglob("libtickback_core.a")
        self.assertNotRegex(run("nm", core), "__cxa_throw|__cxa_begin_catch|__dynamic_cast")

    def test_a_game_with_exceptions_rtti_and_the_vptr_check_runs_on_that_core(self):
        run(self.build / "checked_game")


class Subdirectory(unittest.TestCase):
    def test_shared_libraries_on_a_machine_without_the_optional_packages(self):
        build = build_project(SMALL, TICKBACK_SOURCE=ROOT, BUILD_SHARED_LIBS="ON",
                              **hiding("PkgConfig", *OPTIONAL_PACKAGES))
        run(build / "small")
        self.assertIn("tickback_base", needed_by(build / "small"))
        self.assertEqual(built_in(build), {"base"})


class Components(unittest.TestCase):
    def configure(self, components):
        build = new_folder()
        variables = {"TICKBACK_COMPONENTS": components, **hiding(*OPTIONAL_PACKAGES)}
        return build, attempt("cmake", "-S", ROOT, "-B", build, *definitions(variables))

    def test_one_is_built_and_installed_alone_as_an_archive(self):
        build, configured = self.configure("base")
        self.assertEqual(configured.returncode, 0, configured.stdout)
        run("cmake", "--build", build)
        prefix = install(build)
        self.assertEqual([path.name for path in prefix.rglob("libtickback*")], ["libtickback_base.a"])
        run(build_project(SMALL, CMAKE_PREFIX_PATH=prefix) / "small")
        folder = copy_of(SMALL)
        run(CXX, "-std=c++20", "small.cpp", *pkg_config(prefix, "--cflags", "--libs", "tickback"), cwd=folder)
        run(folder / "a.out")

    def test_those_that_need_only_libsodium_look_for_nothing_more(self):
        _, configured = self.configure("core;udp;link;world;projectile;query")
        self.assertEqual(configured.returncode, 0, configured.stdout)

    def test_a_wrong_name_is_refused(self):
        _, configured = self.configure("core;sockets")
        self.assertNotEqual(configured.returncode, 0)
        self.assertIn("'sockets'", configured.stdout)


if __name__ == "__main__":
    unittest.main()
