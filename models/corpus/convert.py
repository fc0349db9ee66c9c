"""Takes a model out of a git clone, and converts it to an uncompressed GLB."""

import json
import os
import posixpath
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

_TIMEOUT_SECONDS = 900


def run(*command: str | Path) -> bytes:
    # Blender takes its Python from the first one on PATH. With no protocol, a partial clone cannot fetch.
    env = os.environ | {"PATH": f"/usr/bin:{os.environ['PATH']}", "GIT_ALLOW_PROTOCOL": ""}
    result = subprocess.run(command, capture_output=True, env=env, timeout=_TIMEOUT_SECONDS)
    if result.returncode:
        log = (result.stdout + result.stderr).decode(errors="replace")
        reasons = re.findall(r"^(?:\w+Error|ERROR|fatal): .*", log, re.MULTILINE)
        raise ValueError(f"{command[0]}: {reasons[-1] if reasons else log[-200:].strip()}")
    return result.stdout


def extract(clone: Path, commit: str, path: str, scratch: Path) -> Path:
    """Writes the file as it was at `commit` into `scratch`, with a .gltf's buffers but not its images."""

    def read(name: str) -> bytes:
        data = run("git", "-C", clone, "cat-file", "blob", f"{commit}:{posixpath.normpath(name)}")
        if data.startswith(b"version https://git-lfs"):
            raise ValueError(f"{name} is kept in Git LFS")
        return data

    source, data = scratch / f"source{Path(path).suffix.lower()}", read(path)
    if source.suffix == ".gltf":
        document = json.loads(data)
        for index, buffer in enumerate(document["buffers"]):
            if not buffer["uri"].startswith("data:"):
                side_file = posixpath.join(posixpath.dirname(path), unquote(buffer["uri"]))
                buffer["uri"] = f"{index}.bin"
                (scratch / buffer["uri"]).write_bytes(read(side_file))
        data = json.dumps(document).encode()
    source.write_bytes(data)
    return source


def convert(source: Path, is_prop: bool) -> Path:
    # Blender has no importer for B3D, and Debian builds it without Draco.
    if source.suffix == ".b3d" or b"KHR_draco_mesh_compression" in source.read_bytes():
        decoded = source.with_name("decoded.glb")
        run("assimp", "export", source, decoded, "-fglb2")
        source = decoded
    script, target = Path(__file__).with_name("blender.py"), source.with_name("converted.glb")
    options = ["--background", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1"]
    run("blender", *options, "--python", script, "--", source, target, "prop" if is_prop else "rig")
    return target
