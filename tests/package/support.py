"""Installs the build that the environment names, and builds projects outside the checkout, as a user would."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TICKBACK_BUILD"])
CXX = os.environ.get("CXX", "c++")
HEADERS = sorted((ROOT / "include/tickback").rglob("*.h*"))
HAS_SHARED = any(BUILD.glob("lib/libtickback_core.so"))
OPTIONAL_PACKAGES = ("fmt", "tomlplusplus", "zstd", "nlohmann_json", "OpenSSL", "CLI11", "GTest")

_scratch = tempfile.TemporaryDirectory(prefix="tickback-")
SCRATCH = Path(_scratch.name)


def attempt(*command, env=None, **options):
    return subprocess.run([*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          env=os.environ | (env or {}), check=False, **options)


def run(*command, **options):
    """Returns what the command printed. It must succeed."""
    result = attempt(*command, **options)
    assert result.returncode == 0, f"{' '.join(map(str, command))}\n{result.stdout}"
    return result.stdout


def require(*tools):
    for tool in tools:
        if not shutil.which(tool):
            print(f"Skipped: {tool} is missing; scripts/setup --ci installs it")
            sys.exit(77)


def new_folder():
    return Path(tempfile.mkdtemp(dir=SCRATCH))


def install(build=BUILD):
    """Returns the prefix, which has been moved since the installation."""
    folder = new_folder()
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def copy_of(project):
    return Path(shutil.copytree(project, new_folder() / project.name))


def definitions(variables):
    return [f"-D{name}={value}" for name, value in variables.items()]


def hiding(*packages):
    """Variables for a machine that lacks these packages."""
    return {f"CMAKE_DISABLE_FIND_PACKAGE_{package}": "ON" for package in packages}


def build_project(project, **variables):
    """Configures and builds a copy of a CMake project, and returns the build folder."""
    source = copy_of(project)
    run("cmake", "-S", source, "-B", source / "build", *definitions(variables))
    run("cmake", "--build", source / "build", "--parallel", 1)
    return source / "build"


def pkg_config(prefix, *arguments):
    folder = next(prefix.rglob("pkgconfig"))
    return run("pkg-config", *arguments, env={"PKG_CONFIG_PATH": str(folder)}).split()


def needed_by(binary):
    """The shared libraries that it names, without `lib` and `.so`."""
    return set(re.findall(r"\(NEEDED\).*\[lib(.+?)\.so", run("readelf", "--dynamic", binary)))
