#!/usr/bin/env python3
"""Prints Runtime/Abi.g.cs: the C ABI's enums, structs and functions, in C#.

A struct with no pointers is used as it is. One with pointers is private and keeps its C name; if a game fills it in,
it also gets a class with strings and arrays in their place.
"""

import html
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from abi import Abi, Enum, Struct, Value, renamed  # noqa: E402

NUMBERS = {
    "void": "void", "bool": "bool", "char": "byte", "float": "float", "double": "double", "size_t": "UIntPtr",
    "uint8_t": "byte", "uint16_t": "ushort", "uint32_t": "uint", "uint64_t": "ulong", "int32_t": "int", "int64_t": "long",
}
WRAPPED = {"tb_entity_id": "EntityId", "tb_client_id": "ClientId", "tb_time": "Duration", "tb_tick": "Tick", "tb_moment": "Moment"}
PRIVATE = """context_config field_kind latch field_def shape_def role sharing type_def game_def row step_info datagram
             turn turn_kind world_def step_fault lab_config""".split()

ABI = Abi()


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in re.sub("(?i)^tb_", "", name).split("_"))


def access(name: str) -> str:
    return "internal" if name.removeprefix("tb_") in PRIVATE else "public"


def summary(doc: str) -> list[str]:
    doc = re.sub(r" ?\[(.*?)\]\.?$", r". Default: \1.", html.escape(renamed(doc, pascal), quote=False)).removeprefix(". ")
    doc = re.sub("`(.*?)`", r"<c>\1</c>", doc)
    return [f"/// <summary>{doc}</summary>"] if doc else []


def indented(lines: Iterator[str] | list[str]) -> list[str]:
    return ["  " + line if line else "" for line in lines]


def number_type(name: str) -> str:
    return NUMBERS[ABI.aliases.get(name, name)]


def member_type(name: str) -> str:
    if name in ABI.structs and ABI.structs[name].is_handle:
        return "ulong"
    return WRAPPED.get(name) or (pascal(name) if name in ABI.structs or name in ABI.enums else number_type(name))


def parameter_type(value: Value) -> str:
    """Only numbers, untyped pointers and structs of floats cross, so that no runtime has anything to marshal."""
    if "*" in value.type:
        return "void*"
    return "byte" if value.base == "bool" else number_type(value.base) if value.base in WRAPPED else member_type(value.base)


def signature(function: Value, name: str) -> str:
    listed = ", ".join(f"{parameter_type(one)} @{one.name}" for one in function.parameters or [])
    return f"{parameter_type(function)} {name}({listed});"


def enum(made: Enum) -> Iterator[str]:
    shared = os.path.commonprefix([name for name, _, _ in made.values]).rfind("_") + 1
    yield from summary(made.doc)
    yield f"{access(made.name)} enum {pascal(made.name)} {{"
    for name, number, doc in made.values:
        yield from indented([*summary(doc), f"{pascal(name[shared:])} = {number},"])
    yield "}"


def plain_member(member: Value) -> Iterator[str]:
    name = pascal(member.name)
    if member.name == "size":
        yield "internal uint size;"
    elif not member.count:
        yield from [*summary(member.doc), f"public {member_type(member.base)} {name};"]
    elif member.base in ABI.structs:
        yield f"internal {pascal(member.base)} {', '.join(f'{member.name}{i}' for i in range(member.count))};"
    else:
        yield f"internal fixed {number_type(member.base)} {member.name}[{member.count}];"
    if member.base == "char":
        yield from summary(member.doc)
        yield f"public string {name} {{ get {{ fixed (byte* text = {member.name}) return Utf8.Read(text, {member.count}); }} }}"


def plain_struct(struct: Struct) -> Iterator[str]:
    yield from summary(struct.doc)
    yield f"{access(struct.name)} unsafe partial struct {pascal(struct.name)} {{"
    for member in struct.members:
        yield from indented(plain_member(member))
    yield "}"


def native_struct(struct: Struct) -> Iterator[str]:
    yield f"internal unsafe struct {struct.name} {{"
    for member in struct.members:
        yield f"  public {'void*' if member.is_pointer else member_type(member.base)} @{member.name};"
        if member.parameters is not None:
            yield "  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]"
            yield f"  public delegate {signature(member, pascal(member.name) + 'Callback')}"
    yield "}"


def managed_member(member: Value, is_array: bool) -> tuple[str, str]:
    """Returns its declaration in a class, and the expression for its native value."""
    name = pascal(member.name)
    if member.parameters is not None:
        return f"internal IntPtr {name}Callback;", f"(void*){name}Callback"
    if member.name.endswith("user"):
        return f"internal IntPtr {name};", f"(void*){name}"
    if not member.is_pointer:
        return f"public {member_type(member.base)} {name};", name
    item = {"char": "string", "void": "byte"}.get(member.base) or member_type(member.base)
    if not is_array and member.base != "void":
        return f"public {item}{'' if item == 'string' else '?'} {name};", f"pins.Pin({name})"
    is_class = member.base in ABI.structs and ABI.structs[member.base].has_pointers
    return f"public {item}[] {name};", f"pins.Pin({name}, item => item.ToNative(pins))" if is_class else f"pins.Pin({name})"


def managed_class(struct: Struct) -> Iterator[str]:
    yield from summary(struct.doc)
    yield f"{access(struct.name)} sealed unsafe partial class {pascal(struct.name)} {{"
    values = [f"size = (uint)sizeof({struct.name})"]
    members = struct.members[1:]
    while members:
        member = members.pop(0)
        is_array = member.is_pointer and bool(members) and members[0].name.endswith(("_count", "_size"))
        declaration, value = managed_member(member, is_array)
        yield from indented([*(summary(member.doc) if declaration.startswith("public") else []), declaration])
        values.append(f"@{member.name} = {value}")
        if is_array:
            length = members.pop(0)
            values.append(f"{length.name} = ({number_type(length.base)})({pascal(member.name)}?.Length ?? 0)")
    yield from ["", f"  internal {struct.name} ToNative(Pins pins) => new {struct.name} {{"]
    yield from [*(f"    {value}," for value in values), "  };", "}"]


def functions() -> Iterator[str]:
    yield "internal static unsafe partial class Abi {"
    yield from (f"  public const int {pascal(name)} = {value};" for name, value in ABI.constants.items())
    for function in ABI.functions:
        yield "  [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
        yield f"  public static extern {signature(function, function.name)}"
    yield "}"


def parts() -> Iterator[Iterator[str]]:
    yield from map(enum, ABI.enums.values())
    for struct in ABI.structs.values():
        if struct.has_pointers:
            yield native_struct(struct)
            if struct.is_sized and struct.name != "tb_turn":
                yield managed_class(struct)
        elif not struct.is_handle and struct.name != "tb_context":
            yield plain_struct(struct)
    yield functions()


def main() -> None:
    body = "\n\n".join("\n".join(indented(part)) for part in parts())
    print("// <auto-generated>Made by generate.py from the C headers. Do not edit.</auto-generated>\n")
    print("#pragma warning disable 649, 1591, 8981\n\nusing System;\nusing System.Runtime.InteropServices;\n\nnamespace Tickback {")
    print(re.sub(r"@(?!event\b|is\b)", "", body) + "\n}")


if __name__ == "__main__":
    main()
