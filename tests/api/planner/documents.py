"""Seeded valid queries, of every construct that changes what a selection means."""

import json
from datetime import timedelta, timezone
from random import Random

from graphql import GraphQLEnumType, get_named_type, is_leaf_type, is_required_argument

from tests.api.planner.reference import COLUMNS, PAGE_TYPES, SCHEMA, is_covered
from tests.api.planner.rows import DAYS, MOMENTS, TEXTS

MAX_DEPTH = 4
# Two aliases that differ only after it would be one identifier to PostgreSQL.
LONG = "x" * 70
NODE_TYPES = [type for type, columns in COLUMNS.items() if columns.startswith("id")]
ID_TYPES = {"profile": "Profile", "importRun": "ImportRun", "postMetrics": "Post"}
ARGUMENTS = {"id", "postId", "filter", "from", "to", "orderBy", "first", "status"}
FILTERS = ["minFollowers", "maxFollowers", "profileType", "isVerified", "isFavorite", "workspaceId"]
ELSEWHERE = timezone(timedelta(hours=5, minutes=30))


class Document:
    """`variables(shape, values)`: with the same shape, they must be able to share a plan."""

    def __init__(self, seed, tables):
        self._random = Random(seed)
        self._tables = tables
        self._variables = {}
        self._fragments = []
        self._aliases = self._selection_sets = 0
        selections = self._selections(SCHEMA.query_type, {}, depth=0)
        definitions = " ".join(definition for definition, *_ in self._variables.values())
        self.text = "\n".join(
            [f"query {definitions and f'({definitions})'} {selections}", *self._fragments]
        )

    def variables(self, shape, values):
        shape, values = Random(shape), Random(values)
        return {
            name: make(shape, values)
            for name, (_, make, may_be_absent) in self._variables.items()
            if not (may_be_absent and shape.random() < 0.3)
        }

    def _chance(self, probability):
        return self._random.random() < probability

    def _selections(self, type, keys, depth):
        """`keys` holds what each response key of this object already means, so that they merge."""
        self._selection_sets += 1
        count = self._random.randint(1, 4 if self._selection_sets < 25 else 1)
        return "{ " + " ".join(self._selection(type, keys, depth) for _ in range(count)) + " }"

    def _selection(self, type, keys, depth):
        is_node = type.name == "Node"
        if not self._chance(0.85 if is_node else 0.15):
            return self._field(type, keys, depth)
        if is_node:
            type = SCHEMA.type_map[self._random.choice(NODE_TYPES)]
        elif type.name in NODE_TYPES and self._chance(0.2):
            return f"... on Node {self._directives()} {{ id __typename }}"
        selections = self._selections(type, keys, depth)
        if self._chance(0.5):
            condition = f"on {type}" if is_node or self._chance(0.5) else ""
            return f"... {condition} {self._directives()} {selections}"
        self._fragments.append(f"fragment F{len(self._fragments)} on {type} {selections}")
        spread = f"...F{len(self._fragments) - 1}"
        return " ".join(f"{spread} {self._directives()}" for _ in range(self._random.randint(1, 2)))

    def _field(self, type, keys, depth):
        names = [name for name in type.fields if is_covered(type.name, name)]
        nested = [name for name in names if not is_leaf_type(_type_of(type, name))]
        if depth >= MAX_DEPTH and not type.name.endswith(PAGE_TYPES):
            names = [name for name in names if name not in nested]
        elif nested and self._chance(0.4):
            names = nested
        if not names or self._chance(0.07):
            return f"{self._alias() + ': ' if self._chance(0.3) else ''}__typename"

        known = [key for key, (owner, name, *_) in keys.items() if owner is type and name in names]
        if known and self._chance(0.3):
            key = self._random.choice(known)
        else:
            name = self._random.choice(names)
            key = self._alias() if name in keys or self._chance(0.15) else name
            keys[key] = type, name, self._arguments(type, name), {}
        _, name, arguments, below = keys[key]
        field = f"{key + ': ' if key != name else ''}{name}{arguments} {self._directives()}"
        if name not in nested:
            return field
        deeper = depth + (not type.name.endswith(PAGE_TYPES))
        return f"{field} {self._selections(_type_of(type, name), below, deeper)}"

    def _alias(self):
        self._aliases += 1
        return f"{self._random.choice(['a', 'SELECT', '_', 't', 'page', LONG])}{self._aliases}"

    def _directives(self):
        def condition():
            return self._value("Boolean!", lambda shape, _: shape.random() < 0.5)

        return " ".join(
            f"@{name}(if: {condition()})" for name in ("skip", "include") if self._chance(0.08)
        )

    def _arguments(self, type, field):
        if field == "profile" and type.name == "Query" and self._chance(0.4):
            handles = [row.handle for row in self._tables["Profile"]] + TEXTS[2:]
            return f"(handle: {self._value('String!', lambda _, values: values.choice(handles))})"
        given = []
        for name, argument in type.fields[field].args.items():
            is_needed = is_required_argument(argument) or name == "first" or field == "profile"
            if name in ARGUMENTS and (is_needed or self._chance(0.5)):
                given.append(f"{name}: {self._argument(field, name, argument.type, is_needed)}")
        return f"({', '.join(given)})" if given else ""

    def _argument(self, field, name, type, is_needed):
        named = get_named_type(type)
        if name != "filter":
            make = self._maker(field, name, named)
            return self._value(f"{named}!" if is_needed else str(type), make, named)
        members = {key: named.fields[key].type for key in self._random.sample(FILTERS, 2)}
        if self._chance(0.5):
            given = [f"{key}: {self._argument(field, key, t, False)}" for key, t in members.items()]
            return "{" + ", ".join(given) + "}"
        makers = {key: self._maker(field, key, type) for key, type in members.items()}
        return self._variable(
            str(type), lambda *randoms: {key: make(*randoms) for key, make in makers.items()}
        )

    def _maker(self, field, name, type):
        if name == "first":
            return lambda shape, _: shape.choice([0, 1, 2, 3, 3, 5])
        if isinstance(type, GraphQLEnumType):
            options = list(type.values)[: 3 if type.name == "ProfileOrder" else None]
            return lambda shape, _: shape.choice(options)
        if type.name == "Boolean":
            return lambda shape, _: shape.random() < 0.5
        options = {
            "Int": [-5, 0, 7, 8, 1000, 2**31 - 1],
            "Date": [day.isoformat() for day in DAYS],
            "DateTime": [moment.astimezone(ELSEWHERE).isoformat() for moment in MOMENTS],
        }.get(type.name)
        if options:
            return lambda _, values: values.choice(options)
        kinds = NODE_TYPES if field == "node" else [ID_TYPES.get(field, "Workspace")]

        def make_id(_, values):
            if values.random() < 0.1:
                return values.choice([*TEXTS, "Profile_999999999", "Post_x"])
            kind = values.choice(kinds)
            return f"{kind}_{values.choice(self._tables[kind]).id}"

        return make_id

    def _value(self, type, make, named=None):
        value = make(self._random, self._random)
        is_enum = isinstance(named, GraphQLEnumType)
        literal = value if is_enum else json.dumps(value, ensure_ascii=False)
        if self._chance(0.4):
            return literal
        return self._variable(type, make, literal if self._chance(0.3) else None)

    def _variable(self, type, make, default=None):
        def make_or_null(shape, values):
            return None if shape.random() < 0.15 else make(shape, values)

        name, is_optional = f"v{len(self._variables)}", not type.endswith("!")
        definition = f"${name}: {type}" + (f" = {default}" if default else "")
        maker = make_or_null if is_optional else make
        self._variables[name] = definition, maker, is_optional or default is not None
        return f"${name}"


def _type_of(type, field):
    return get_named_type(type.fields[field].type)
