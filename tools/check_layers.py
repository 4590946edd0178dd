"""Holds the includes under src/ to the order of the folders in docs/architecture.md.

usage: python3 tools/check_layers.py PROJECT_ROOT
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MOST_MODULES = 20
GENERATED = {"mpi/calls", "binding/generated"}


def listed_folders(root: Path) -> list[str]:
    """Those in the first column of the page's first table, from the lowest up."""
    page = (root / "docs/architecture.md").read_text()
    table = page[page.index("| Folder |"):].partition("\n\n")[0]
    return [folder for row in table.splitlines()
            for folder in re.findall(r"`(\S+)`", row.split("|")[1])]


def faults(root: Path) -> Iterator[str]:
    source = root / "src"
    levels = {folder: level for level, folder in enumerate(listed_folders(root))}
    modules: dict[str, set[str]] = {folder: set() for folder in levels}

    for path in sorted(source.rglob("*.[ch]")):
        folder = path.parent.relative_to(source).as_posix()
        if folder in GENERATED:
            continue
        if folder not in levels:
            yield f"{path}: docs/architecture.md does not list its folder"
            continue
        modules[folder].add(path.stem)
        for number, line in enumerate(path.read_text().splitlines(), 1):
            included = re.match(r'\s*#\s*include "(.+)/[^/]+"', line)
            if not included or included[1] in GENERATED:
                continue
            if levels.get(included[1], len(levels)) > levels[folder]:
                yield f"{path}:{number}: {folder} may not use {included[1]}"

    for folder, names in modules.items():
        if not 0 < len(names) <= MOST_MODULES:
            yield f"src/{folder} has {len(names)} modules, and may have 1 to {MOST_MODULES}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
