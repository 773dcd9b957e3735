"""Prints, as JSON, each mutant that Cosmic Ray makes within one line of a function's body.

Usage: python list_python.py FILE
"""

import ast
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from cosmic_ray import plugins  # type: ignore[import-not-found, import-untyped, unused-ignore]
from cosmic_ray.ast import ast_nodes, get_ast  # type: ignore[import-not-found, import-untyped, unused-ignore]
from cosmic_ray.mutating import mutate_code  # type: ignore[import-not-found, import-untyped, unused-ignore]


def body_lines(source: str) -> set[int]:
    """Returns the lines of functions' bodies. Decorators and signatures are left out, since they run at start-up."""
    bodies: set[int] = set()
    headers: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first = min(part.lineno for part in [node, *node.decorator_list])
            headers.update(range(first, node.body[0].lineno))
            bodies.update(range(node.body[0].lineno, (node.end_lineno or 0) + 1))
    return bodies - headers


def mutants(source: str) -> Iterator[dict[str, int | str]]:
    """Yields the number, the new text and the operator of each mutated line."""
    lines = source.split("\n")
    wanted = body_lines(source)
    nodes = list(ast_nodes(get_ast(source)))
    for name in sorted(plugins.operator_names()):
        operator_class = plugins.get_operator(name)
        if operator_class.arguments():
            continue  # Cosmic Ray too runs these only when they are configured
        operator = operator_class()
        starts = [start for node in nodes for start, _ in operator.mutation_positions(node)]
        for occurrence, (line, _) in enumerate(starts):
            if line not in wanted:
                continue
            mutated = mutate_code(source, operator, occurrence).split("\n")
            if len(mutated) != len(lines):
                continue
            changed = [index for index, text in enumerate(mutated) if text != lines[index]]
            if len(changed) == 1 and changed[0] + 1 in wanted:
                yield {"line": changed[0] + 1, "text": mutated[changed[0]], "operator": name.removeprefix("core/")}


if __name__ == "__main__":
    print(json.dumps(list(mutants(Path(sys.argv[1]).read_text(encoding="utf-8")))))
