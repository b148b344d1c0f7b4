import ast
from importlib.util import resolve_name
from pathlib import Path

import spacy_spanie

ROOT = Path(spacy_spanie.__file__).parent
# As in docs/architecture.md. Each may import those before it.
ORDER = """errors text schema annotations excerpt documents values records evaluation decoding
acronyms model pipeline corpus review extraction training server cli __main__""".split()  # noqa: SIM905


def imported(path):
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_point_one_way():
    edges = {
        (path.relative_to(ROOT).parts[0].removesuffix(".py"), name[1])
        for path in ROOT.rglob("*.py")
        for name in imported(path)
        if name[0] == ROOT.name and name[1] != "__version__"
    }
    assert ("cli", "extraction") in edges
    assert [edge for edge in edges if ORDER.index(edge[0]) < ORDER.index(edge[1])] == []
