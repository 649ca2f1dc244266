import shutil
import subprocess
import sys
from pathlib import Path

import worklore


def test_a_change_to_any_file_however_deep_changes_both_fingerprints(tmp_path):
    package = shutil.copytree(Path(worklore.__file__).parent, tmp_path / "worklore")
    script = "from worklore.fingerprint import *; print(code_stamp(), code_digest())"

    def fingerprints():
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()

    before = fingerprints()
    assert fingerprints() == before
    (package / "new/deeper").mkdir(parents=True)
    (package / "new/deeper/schema.sql").write_text("SELECT 1")
    assert set(fingerprints()).isdisjoint(before)
