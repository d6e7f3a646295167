#!/usr/bin/env python3
"""Writes src/abi.g.ts, the C ABI as TypeScript sees it in 32-bit WebAssembly, and the lists of functions to export.

Only what the sources in src/ name is written, with all that it needs. Times become milliseconds, moments become ticks
with a fraction, and enums become strings.
"""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
from abi import Abi, Enum, Struct, Value, renamed  # noqa: E402

OUTPUT = HERE / "src/abi.g.ts"
BUILD = HERE.parent.parent / "build/wasm"

# The size of each, and its name among DataView's methods.
SCALARS = {"uint8_t": (1, "Uint8"), "uint16_t": (2, "Uint16"), "int32_t": (4, "Int32"), "uint32_t": (4, "Uint32"),
           "size_t": (4, "Uint32"), "float": (4, "Float32"), "double": (8, "Float64")}
# What a 64-bit integer is divided by.
SCALES = {"tb_time": 1_000_000, "tb_moment": 4096}


def camel(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name.lower())


def pascal(name: str) -> str:
    return camel(name.removeprefix("tb"))


def comment(doc: str, indent: str = "") -> str:
    return f"{indent}/** {renamed(doc, camel)} */\n" if doc else ""


@dataclass
class Codec:
    """How a member lies in memory. In `read` and `write`, @ stands for its address and # for its value."""

    type: str
    size: int
    align: int
    read: str
    write: str


class Writer:
    def __init__(self) -> None:
        self.abi = Abi()
        self.written: dict[str, str] = {}
        self.layouts: dict[str, tuple[int, int]] = {}

    def codec(self, value: Value) -> Codec:
        if value.count:
            return self.array_codec(value)
        if value.type == "const char*" and value.parameters is None:
            return Codec("string", 4, 4, "readText(heap.view.getUint32(@, true))", "heap.view.setUint32(@, putText(#), true)")
        base = "uint32_t" if value.is_pointer else value.base
        if base in self.abi.structs:
            self.struct(self.abi.structs[base])
            return Codec(pascal(base), *self.layouts[base], f"{pascal(base)}.read(@)", f"{pascal(base)}.write(@, #)")
        if base in self.abi.enums:
            self.enum(self.abi.enums[base])
            return Codec(pascal(base), 4, 4, f"{pascal(base)}.nameOf(heap.view.getInt32(@, true))",
                         f"heap.view.setInt32(@, {pascal(base)}.numberOf(#), true)")
        if base == "bool":
            return Codec("boolean", 1, 1, "heap.view.getUint8(@) !== 0", "heap.view.setUint8(@, # ? 1 : 0)")
        if value.name == "state_hash":
            return Codec("bigint", 8, 8, "heap.view.getBigUint64(@, true)", "heap.view.setBigUint64(@, #, true)")
        if (scalar := self.abi.aliases.get(base, base)) not in SCALARS:
            scale = SCALES.get(base, 1)
            return Codec("number", 8, 8, f"readInt64(@) / {scale}", f"writeInt64(@, # * {scale})")
        size, method = SCALARS[scalar]
        order = ", true" if size > 1 else ""
        return Codec("number", size, size, f"heap.view.get{method}(@{order})", f"heap.view.set{method}(@, #{order})")

    def array_codec(self, value: Value) -> Codec:
        count = value.count
        if value.base == "char":
            return Codec("string", count, 1, f"readText(@, {count})", f"writeText(@, {count}, #)")
        if value.base == "uint8_t":
            return Codec("Uint8Array", count, 1, f"heap.bytes.slice(@, @ + {count})", f"heap.bytes.set(#.subarray(0, {count}), @)")
        item = self.codec(Value(value.type, value.name))
        place = f"@ + i * {item.size}"
        return Codec(f"{item.type}[]", item.size * count, item.align,
                     f"Array.from({{ length: {count} }}, (_, i) => {item.read.replace('@', place)})",
                     f"#.slice(0, {count}).forEach((item, i) => {item.write.replace('@', place).replace('#', 'item')})")

    def enum(self, enum: Enum) -> None:
        prefix = os.path.commonprefix([name for name, _, _ in enum.values]).rpartition("_")[0] + "_"
        numbers = {camel(name.removeprefix(prefix)): number for name, number, _ in enum.values}
        name = pascal(enum.name)
        self.written[enum.name] = (f"{comment(enum.doc)}export type {name} = {' | '.join(map(repr, numbers))};\n"
                                   f"export const {name} = enumeration<{name}>({numbers});\n")

    def struct(self, struct: Struct) -> None:
        if struct.name in self.written:
            return
        name, members, reads, writes = pascal(struct.name), "", "", ""
        offsets = {}
        offset, align = 0, 1
        for member in struct.members:
            codec, key = self.codec(member), camel(member.name)
            offset += -offset % codec.align
            if not (struct.is_sized and offset == 0):
                offsets[key] = offset
                members += f"{comment(member.doc, '  ')}  {key}: {codec.type};\n"
                reads += f"      {key}: {codec.read.replace('@', f'at + {offset}')},\n"
                write = codec.write.replace("@", f"at + {offset}").replace("#", f"value.{key}")
                writes += f"    if (value.{key} !== undefined) {write};\n"
            offset, align = offset + codec.size, max(align, codec.align)
        size = offset + -offset % align
        self.layouts[struct.name] = size, align
        if struct.is_sized:
            writes = f"    heap.view.setUint32(at, {size}, true);\n" + writes
        self.written[struct.name] = (
            f"{comment(struct.doc)}export interface {name} {{\n{members}}}\n"
            f"export const {name}: Layout<{name}> = {{\n  size: {size},\n  offsets: {offsets},\n"
            f"  read(at) {{\n    return {{\n{reads}    }};\n  }},\n  write(at, value) {{\n{writes}  }},\n}};\n")

    def wasm_type(self, value: Value) -> str:
        """A handle crosses as its one integer, and any other struct by its address."""
        is_handle = value.base in self.abi.structs and self.abi.structs[value.base].is_handle
        is_wide = is_handle or self.abi.aliases.get(value.base, value.base) in ("int64_t", "uint64_t")
        return "bigint" if is_wide and not value.is_pointer else "number"

    def signature(self, function: Value) -> str:
        parameters = [f"{camel(one.name)}: {self.wasm_type(one)}" for one in function.parameters or []]
        if function.type in self.abi.structs:
            return f"  {function.name}({', '.join(['result: number', *parameters])}): void;\n"
        return f"  {function.name}({', '.join(parameters)}): {self.wasm_type(function)};\n"


def write_if_changed(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main() -> None:
    sources = "".join(path.read_text() for path in sorted(OUTPUT.parent.glob("*.ts")) if path != OUTPUT)
    writer = Writer()
    functions = [function for function in writer.abi.functions if f"native.{function.name}(" in sources]
    named = set(re.findall(r"\babi\.(\w+)", sources))
    for name, enum in writer.abi.enums.items():
        if pascal(name) in named:
            writer.enum(enum)
    for name, struct in writer.abi.structs.items():
        if pascal(name) in named:
            writer.struct(struct)
    write_if_changed(OUTPUT, "\n".join([
        "// Written by write_abi.py from the C headers.\n",
        'import { enumeration, heap, type Layout, putText, readInt64, readText, writeInt64, writeText } from "./memory.js";\n',
        *writer.written.values(),
        f"export interface Functions {{\n{''.join(map(writer.signature, functions))}}}\n"]))
    names = ["malloc", "free", *(function.name for function in functions)]
    for module, left_out in (("full", ()), ("client", ("tb_server_", "tb_lab_", "tb_recorder_"))):
        write_if_changed(BUILD / f"exports-{module}.txt", "".join(f"_{name}\n" for name in names if not name.startswith(left_out)))


if __name__ == "__main__":
    main()
