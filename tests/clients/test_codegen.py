import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.stack import ROOT


@pytest.mark.parametrize("source", ["schema.graphql", "introspection"])
def test_generated_types_check_an_app(source, stack, tmp_path):
    shutil.copytree(Path(__file__).with_name("codegen"), tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "api/server/examples.graphql", tmp_path)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    schema = f"{stack.url}/graphql" if source == "introspection" else ROOT / source
    with (tmp_path / "codegen.yml").open("a") as config:
        config.write(f"schema: {schema}\n")

    for tool in ("graphql-codegen", "tsc"):
        subprocess.run([ROOT / "node_modules/.bin" / tool], cwd=tmp_path, check=True, timeout=120)
