"""Reads the C ABI from its headers, for the programs that generate bindings."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

HEADERS = Path(__file__).resolve().parent.parent / "include/tickback/c"

# A declaration, with the `///` lines before it and the `///<` lines after it.
DECLARATION = r"((?:\s*///(?!<).*\n)*)\s*([^{end}/\s][^{end}/]*)(?:{end}|$)((?:\s*///<.*)*)"


@dataclass
class Value:
    """A member of a struct, or a parameter. A callback has `parameters`, and its `type` is what it returns."""

    type: str
    name: str
    doc: str = ""
    count: int = 0  # of an array
    parameters: "list[Value] | None" = None

    @property
    def base(self) -> str:
        return self.type.replace("const", "").strip("* ")

    @property
    def is_pointer(self) -> bool:
        return "*" in self.type or self.parameters is not None


@dataclass
class Struct:
    name: str
    doc: str
    members: list[Value]

    @property
    def is_sized(self) -> bool:
        return self.members[0].name == "size"

    @property
    def is_handle(self) -> bool:
        return [member.name for member in self.members] == ["id"]

    @property
    def has_pointers(self) -> bool:
        return any(member.is_pointer for member in self.members)


@dataclass
class Enum:
    name: str
    doc: str
    values: list[tuple[str, int, str]] = field(default_factory=list)  # name, number and doc


def text_of(comment: str) -> str:
    return " ".join(re.sub(r"///<?", "", comment).split())


def renamed(doc: str, spell: Callable[[str], str]) -> str:
    """A comment with its C names as a binding has them. `spell` gives its spelling of a member, such as hold_seat."""
    def one(found: re.Match[str]) -> str:
        prefix, name, member = found[1], found[2].lower(), found[3]
        if prefix == "TB_":
            return f"`{spell(re.sub('^(state|to)_', '', name))}`"
        if name == "projectile_position":
            return f"`{spell('position_in')}`"
        if not member and not name.endswith("_config") and (method := re.match("(?:step|server|view|world|context)_(.*)", name)):
            return f"`{spell(method[1])}`"
        type_name = name.title().replace("_", "")
        return f"`{type_name}.{spell(member)}`" if member else f"`{type_name}`"

    doc = re.sub(r" (Write it with|Start it at zero:) .*", "", doc)
    return re.sub(r"`?\b(TB_|tb_)(\w+)(?:::(\w+))?`?", one, doc)


def declarations(body: str, end: str) -> list[tuple[str, str]]:
    found = re.findall(DECLARATION.format(end=end), body)
    return [(" ".join(code.split()), text_of(before + after)) for before, code, after in found]


def parameters_of(listed: str) -> list[Value]:
    listed = " ".join(listed.split())
    split = [] if listed == "void" else [one.rsplit(" ", 1) for one in listed.split(", ")]
    return [Value(type, name) for type, name in split]


class Abi:
    def __init__(self) -> None:
        text = "".join(header.read_text() for header in sorted(HEADERS.glob("*.h")))
        self.constants = {name: int(value, 0) for name, value in re.findall(r"#define (TB_\w+) (\d\w*)", text)}
        text = re.sub(r"(?<!/)//(?!/).*|(?m:^#)(.*\\\n)*.*", "", text)
        doc = r"((?:^///.*\n)*)"
        self.aliases = {new: old for old, new in re.findall(r"typedef (\w+_t) (\w+);", text)}
        self.enums = {name: self.enum(name, comment, body) for comment, name, body in
                      re.findall(doc + r"^typedef enum (\w+) TB_32_BITS ?\{([^}]*)\}", text, re.M)}
        self.structs = {name: Struct(name, text_of(comment), self.members(body)) for comment, name, body in
                        re.findall(doc + r"^typedef struct (\w+) +\{([^}]*)\}", text, re.M)}
        self.functions = [Value(result, name, parameters=parameters_of(listed))
                          for result, name, listed in re.findall(r"^TB_C_API (.*?) (\w+)\(([^)]*)\);", text, re.M)]

    @staticmethod
    def enum(name: str, comment: str, body: str) -> Enum:
        made = Enum(name, text_of(comment))
        number = -1
        for code, doc in declarations(body, ","):
            value, _, given = code.partition(" = ")
            number = int(given) if given else number + 1
            made.values.append((value, number, doc))
        return made

    def members(self, body: str) -> list[Value]:
        members = []
        for code, doc in declarations(body, ";"):
            if callback := re.fullmatch(r"(.*?) ?\(\*(\w+)\)\((.*)\)", code):
                # A parameter that is itself a callback is one more pointer.
                listed = re.sub(r"void \(\*(\w+)\)\(.*?\)", r"void* \1", callback[3])
                members.append(Value(callback[1], callback[2], doc, parameters=parameters_of(listed)))
                continue
            kind, names = re.findall(r"^((?:const )?\S+(?: const\*)?) (.*)$", code)[0]
            for name, _, count in (one.rstrip("]").partition("[") for one in names.split(", ")):
                members.append(Value(kind, name, doc, self.constants.get(count) or int(count or 0)))
        return members
