"""Build the plugin's jar into the Python package, or with --check fail if the jar there is stale.

Needs a JDK (17, for the same bytes as the committed jar) and OmegaT 3.6, the oldest version served.
"""

import argparse
import io
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
JAR = ROOT / "src/dragoman/server/dragoman-omegat.jar"

# Without the category, OmegaT 6.1 skips the plugin in silence.
MANIFEST = """\
Manifest-Version: 1.0
OmegaT-Plugins: dragoman.omegat.Plugin
Plugin-Name: dragoman
Plugin-Version: {version}
Plugin-Category: machinetranslator
Plugin-Description: Drafts that learn from each confirmed segment

"""


def build(omegat: Path) -> bytes:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    files = {"META-INF/MANIFEST.MF": MANIFEST.format(version=version).encode()}
    with tempfile.TemporaryDirectory() as classes:
        sources = sorted((ROOT / "omegat-plugin/src").rglob("*.java"))
        flags = ["--release", "8", "-encoding", "UTF-8", "-proc:none", "-Xlint:all,-options,-path", "-Werror"]
        subprocess.run(["javac", *flags, "-cp", omegat, "-d", classes, *sources], check=True)
        for path in sorted(Path(classes).rglob("*.class")):
            files[path.relative_to(classes).as_posix()] = path.read_bytes()

    # Fixed dates and no compression, so that the bytes depend on the sources alone.
    jar = io.BytesIO()
    with zipfile.ZipFile(jar, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            archive.writestr(entry, content)
    return jar.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    parser.add_argument(
        "--omegat", type=Path, default="/usr/share/omegat/OmegaT.jar", help="OmegaT's own jar"
    )
    options = parser.parse_args()
    if not options.omegat.is_file():
        sys.exit(f"{options.omegat} is missing. Install Debian's omegat package, or give --omegat.")
    built = build(options.omegat)
    if not options.check:
        JAR.write_bytes(built)
    elif not JAR.is_file() or JAR.read_bytes() != built:
        sys.exit(f"{JAR.relative_to(ROOT)} is stale. Run omegat-plugin/build.py, and commit the jar.")


if __name__ == "__main__":
    main()
