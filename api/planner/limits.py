"""Limits on a document's size, checked before validation, whose time they bound."""

from collections import Counter
from collections.abc import Iterator

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
)

from api.faults import Fault, FaultCode

MAX_CHARACTERS = 100_000
MAX_TOKENS = 4000
MAX_DEPTH = 20
MAX_ALIASES = 100
# With fragments written out wherever they are spread.
MAX_SELECTIONS = 3000
# Validation compares every two selections of one key with each other.
MAX_REPEATS = 30


def too_costly(what: str) -> Fault:
    return Fault(FaultCode.QUERY_TOO_COSTLY, f"The document has {what}.")


class SizeCheck:
    def __init__(self, document: DocumentNode) -> None:
        self._definitions = document.definitions
        self._fragments = {
            node.name.value: node
            for node in document.definitions
            if isinstance(node, FragmentDefinitionNode)
        }
        self._spread: set[int] = set()
        self._selections = self._aliases = 0

    def run(self) -> None:
        # Operations first: only the fragments that none of them spreads are left to check.
        for kind in (OperationDefinitionNode, FragmentDefinitionNode):
            for node in self._definitions:
                if isinstance(node, kind) and id(node) not in self._spread:
                    self._check([node.selection_set], depth=1)

    def _check(self, selection_sets: list[SelectionSetNode], depth: int) -> None:
        if depth > MAX_DEPTH:
            raise too_costly(f"fields nested more than {MAX_DEPTH} deep")
        repeats: Counter[str] = Counter()
        below: dict[str, list[SelectionSetNode]] = {}
        for field in self._fields(selection_sets):
            key = (field.alias or field.name).value
            repeats[key] += 1
            self._aliases += field.alias is not None
            if self._aliases > MAX_ALIASES:
                raise too_costly(f"more than {MAX_ALIASES} aliases")
            if repeats[key] > MAX_REPEATS:
                raise too_costly(f"`{key}` more than {MAX_REPEATS} times in one selection")
            if field.selection_set:
                below.setdefault(key, []).append(field.selection_set)
        for merged in below.values():
            self._check(merged, depth + 1)

    def _fields(self, selection_sets: list[SelectionSetNode]) -> Iterator[FieldNode]:
        waiting, seen = list(selection_sets), set()
        while waiting:
            for node in waiting.pop().selections:
                self._selections += 1
                if self._selections > MAX_SELECTIONS:
                    raise too_costly(f"more than {MAX_SELECTIONS} fields, with its fragments")
                if isinstance(node, FieldNode):
                    yield node
                elif isinstance(node, InlineFragmentNode):
                    waiting.append(node.selection_set)
                elif isinstance(node, FragmentSpreadNode) and node.name.value not in seen:
                    seen.add(node.name.value)
                    if fragment := self._fragments.get(node.name.value):
                        self._spread.add(id(fragment))
                        waiting.append(fragment.selection_set)
