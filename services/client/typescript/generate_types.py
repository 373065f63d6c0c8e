#!/usr/bin/python3
"""Writes FOLDER/protocol.ts: the types of the Game service's messages, as canonical JSON."""

import argparse
import subprocess
import textwrap
from collections.abc import Iterator
from pathlib import Path

# Debian has no stubs for these, and their module makes them as it runs.
from google.protobuf.descriptor_pb2 import (  # type: ignore[attr-defined]
    DescriptorProto, EnumDescriptorProto, FieldDescriptorProto as Field, FileDescriptorProto,
    FileDescriptorSet, ServiceDescriptorProto)

PROTO = Path(__file__).resolve().parents[3] / "proto"
# JSON has 64-bit numbers as decimal strings, and bytes in base64.
STRINGS = {Field.TYPE_STRING, Field.TYPE_BYTES, Field.TYPE_INT64, Field.TYPE_UINT64,
           Field.TYPE_SINT64, Field.TYPE_FIXED64, Field.TYPE_SFIXED64}

# Where a declaration is in its file, as in descriptor.proto's SourceCodeInfo.
Location = tuple[int, ...]


def local(name: str) -> str:
    return name.removeprefix(".umwelt.v1.")


def type_of(field: Field) -> str:
    if field.type_name:
        one = local(field.type_name)
    elif field.type in STRINGS:
        one = "string"
    else:
        one = "boolean" if field.type == Field.TYPE_BOOL else "number"
    return one + "[]" if field.label == Field.LABEL_REPEATED else one


def block(head: str, lines: list[str]) -> str:
    return head + " {\n" + textwrap.indent("".join(lines), "  ") + "}\n"


class Writer:
    """Declares what one file does, with its comments."""

    def __init__(self, file: FileDescriptorProto) -> None:
        self.file = file
        self.comments = {tuple(each.path): each.leading_comments
                         for each in file.source_code_info.location}

    def declarations(self) -> Iterator[str]:
        for i, message in enumerate(self.file.message_type):
            yield self.message(message, (FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, i))
        for i, enum in enumerate(self.file.enum_type):
            yield self.enum(enum, (FileDescriptorProto.ENUM_TYPE_FIELD_NUMBER, i))
        for i, service in enumerate(self.file.service):
            yield self.service(service, (FileDescriptorProto.SERVICE_FIELD_NUMBER, i))

    def comment(self, *location: int) -> str:
        lines = self.comments.get(location, "").replace("*/", "* /").splitlines()
        return "/**\n" + "".join(f" *{line}\n" for line in lines) + " */\n" if lines else ""

    def message(self, message: DescriptorProto, at: Location) -> str:
        # A field that has its default value is left out, so each is optional.
        fields = [self.comment(*at, DescriptorProto.FIELD_FIELD_NUMBER, i) +
                  f"{field.json_name}?: {type_of(field)};\n"
                  for i, field in enumerate(message.field)]
        nested = [self.message(each, (*at, DescriptorProto.NESTED_TYPE_FIELD_NUMBER, i))
                  for i, each in enumerate(message.nested_type)]
        nested += [self.enum(each, (*at, DescriptorProto.ENUM_TYPE_FIELD_NUMBER, i))
                   for i, each in enumerate(message.enum_type)]
        return (self.comment(*at) + block(f"export interface {message.name}", fields) +
                (block(f"export namespace {message.name}", nested) if nested else ""))

    def enum(self, enum: EnumDescriptorProto, at: Location) -> str:
        values = "".join(f"\n  | '{value.name}'" for value in enum.value)
        return f"{self.comment(*at)}export type {enum.name} ={values};\n"

    def service(self, service: ServiceDescriptorProto, at: Location) -> str:
        methods = [self.comment(*at, ServiceDescriptorProto.METHOD_FIELD_NUMBER, i) +
                   f"{method.name[0].lower()}{method.name[1:]}(request: "
                   f"{local(method.input_type)}): Promise<{local(method.output_type)}>;\n"
                   for i, method in enumerate(service.method) if not method.server_streaming]
        return self.comment(*at) + block(f"export interface {service.name}", methods)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    descriptors = FileDescriptorSet.FromString(subprocess.check_output(
        ["protoc", f"--proto_path={PROTO}", "--include_imports", "--include_source_info",
         "--descriptor_set_out=/dev/stdout", "umwelt/v1/game.proto"]))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "protocol.ts").write_text("// Generated from game.proto and its imports.\n\n" +
                                        "\n".join(declaration for file in descriptors.file
                                                  for declaration in Writer(file).declarations()))


if __name__ == "__main__":
    main()
