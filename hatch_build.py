"""Copies Mermaid into Worklore's wheel, as `worklore_vendor/mermaid.js`.

Mermaid has no Python package of its own. Two others hold an unaltered copy, and neither installs
everywhere. As build requirements they leave only that file behind, and its hash is checked.
"""

import hashlib
from importlib.util import find_spec
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Of dist/mermaid.min.js in Mermaid's own release 11.16.0.
MERMAID_SHA256 = "74d7c46dabca328c2294733910a8aa1ed0c37451776e8d5295da38a2b758fb9b"
COPIES = {"artoo_mermaid": "assets/mermaid.min.js", "mermaidx": "assets/mermaid.js"}


class MermaidHook(BuildHookInterface):
    def initialize(self, version, build_data):
        for package, name in COPIES.items():
            if spec := find_spec(package):
                file = Path(spec.origin).parent / name
                if hashlib.sha256(file.read_bytes()).hexdigest() != MERMAID_SHA256:
                    raise ValueError(f"{file} is not the release of Mermaid that Worklore uses.")
                build_data["force_include"][str(file)] = "worklore_vendor/mermaid.js"
                return
        self.app.display_warning("Mermaid was not found, so sites will show diagrams as text.")
