"""Showing the elements of tensors, and of pointers into GM and UB."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

import gdb

from .cores import selected_core
from .records import UB_WINDOW, VECCALC, Memory, Number, read, read_records, read_text, read_view

PREVIEW = 8  # So many elements are shown where nothing says how many there are.


def small_number(element_type: gdb.Type) -> Number | None:
    """How to read one of shmsim's classes for numbers of 4 or 8 bits; None for any other type."""
    # By its name, as the class has no more than that in a program that never makes one.
    stored = re.match(r"shmsim::StoredNumber<\D*(\d+)", element_type.strip_typedefs().tag or "")
    if not stored:
        return None
    view = read_view()
    return read_records(Number, view.numbers, view.number_count)[int(stored[1])]


def name_of(element_type: gdb.Type) -> str:
    number = small_number(element_type)
    name = read_text(number.name) if number else str(element_type)
    return {"_Float16": "half", "__bf16": "bfloat16_t"}.get(name, name)


def decode(number: Number, code: int) -> float:
    return struct.unpack("d", read(number.values + 8 * code, 8))[0]


class Elements:
    """Elements at a device address, as far as they lie inside its memory."""

    def __init__(self, element_type: gdb.Type, memory: Memory, address: int, count: int) -> None:
        self.type = element_type
        self.number = small_number(element_type)
        self.bits = self.number.bits if self.number else 8 * element_type.sizeof
        self.place = f"{read_text(memory.name) if memory.name else 'host memory'} at {address:#x}"
        self.contents = memory.contents + address - memory.start
        self.count = max(0, min(count, (memory.start + memory.bytes - address) * 8 // self.bits))

    def as_array(self) -> gdb.Value:
        if self.number:
            values = struct.pack(f"{self.count}d", *(value for _, value in self))
            return gdb.Value(values, gdb.lookup_type("double").array(self.count - 1))
        return (
            gdb.Value(self.contents).cast(self.type.array(self.count - 1).pointer()).dereference()
        )

    def __iter__(self) -> Iterator[tuple[str, gdb.Value | float]]:
        for index in range(self.count):
            if self.number:
                byte, shift = divmod(index * self.bits, 8)
                code = read(self.contents + byte, 1)[0] >> shift & (1 << self.bits) - 1
                value = decode(self.number, code)
            else:
                value = gdb.Value(self.contents).cast(self.type.pointer())[index]
                if self.bits == 8 and self.type.strip_typedefs().code == gdb.TYPE_CODE_INT:
                    value = int(value)  # Not a character.
            yield f"[{index}]", value


def window_at(address: int) -> Memory | None:
    """Under --check the bytes of GM are not at their addresses, so that a host faults on them."""
    view = read_view()
    windows = read_records(Memory, view.windows, view.window_count)
    return next((each for each in windows if 0 <= address - each.start < each.bytes), None)


def buffer_at(position: int) -> Memory | None:
    core = selected_core()
    if core is None or position >= core.buffer_count:
        return None
    buffer = read_records(Memory, core.buffers, core.buffer_count)[position]
    return buffer if buffer.bytes else None


def tensor_elements(tensor: gdb.Value) -> Elements | None:
    """None if the tensor has no memory: it is not set up yet, or is for the other type of core."""
    element_type = tensor.type.strip_typedefs().template_argument(0)
    address = tensor["address_"]
    if address.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
        # A kernel that is called as a plain function works on host memory.
        window = window_at(int(address)) or Memory(0, 0, UB_WINDOW, 0)
        count = int(tensor["bufferSize_"]) or PREVIEW
        return Elements(element_type, window, int(address), count) if address else None
    memory = buffer_at(int(address["logicPos"]))
    if memory is None:
        return None
    number = small_number(element_type)
    count = int(address["dataLen"]) * 8 // (number.bits if number else 8 * element_type.sizeof)
    return Elements(element_type, memory, int(address["bufferAddr"]), count)


def pointer_elements(pointer: gdb.Value, count: int) -> Elements | None:
    """None unless it leads to GM or UB. Debug information has no address spaces, but a pointer
    into UB holds an offset, which is lower than any address."""
    address = int(pointer) & ~UB_WINDOW
    memory = window_at(address) or buffer_at(VECCALC)
    if memory is None or not 0 <= address - memory.start < memory.bytes:
        return None
    return Elements(pointer.type.strip_typedefs().target(), memory, address, count)


def tensor_kind(value: gdb.Value) -> str | None:
    tensor = re.match(r"AscendC::(Local|Global)Tensor<", value.type.strip_typedefs().tag or "")
    return tensor[1] if tensor else None


def is_number(element_type: gdb.Type) -> bool:
    element_type = element_type.strip_typedefs()
    return element_type.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_FLT) or bool(
        small_number(element_type)
    )


class Printer:
    def __init__(self, text: str | float) -> None:
        self.text = text

    def to_string(self) -> str | float:
        return self.text


class ElementsPrinter(Printer):
    def __init__(self, text: str, elements: Elements) -> None:
        super().__init__(text)
        self.elements = elements

    def children(self) -> Iterator[tuple[str, gdb.Value | float]]:
        return iter(self.elements)

    def display_hint(self) -> str:
        return "array"


def tensor_printer(tensor: gdb.Value) -> Printer:
    kind = tensor_kind(tensor)
    name = f"{kind}Tensor<{name_of(tensor.type.strip_typedefs().template_argument(0))}>"
    elements = tensor_elements(tensor)
    if elements is None:
        return Printer(f"{name} without memory on this core")
    unsized = kind == "Global" and not tensor["bufferSize_"]
    size = "unknown size" if unsized else f"{elements.count} elements"
    return ElementsPrinter(f"{name} of {size} in {elements.place}", elements)


def pointer_printer(pointer: gdb.Value) -> Printer | None:
    target = pointer.type.strip_typedefs().target()
    if target.unqualified().name == "char" or not is_number(target):
        return None
    elements = pointer_elements(pointer, PREVIEW)
    if elements is None:
        return None
    return ElementsPrinter(elements.place if pointer else "null, or " + elements.place, elements)


def find_printer(value: gdb.Value) -> Printer | None:
    try:
        if value.type.code == gdb.TYPE_CODE_REF and tensor_kind(value.referenced_value()):
            value = value.referenced_value()
        if tensor_kind(value):
            return tensor_printer(value)
        if value.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
            return pointer_printer(value)
        number = small_number(value.type)
        return Printer(decode(number, int(value["bits"]) % number.value_count)) if number else None
    except (gdb.error, gdb.GdbError):  # No device yet, or the value is optimised out.
        return None


class ElementsOf(gdb.Function):
    """The elements of a tensor, or at a pointer into GM or UB, as an array.
    Usage: $elements(TENSOR), $elements(POINTER, COUNT)"""

    def __init__(self) -> None:
        super().__init__("elements")

    def invoke(self, value: gdb.Value, count: gdb.Value | int = PREVIEW) -> gdb.Value:
        if value.type.code == gdb.TYPE_CODE_REF:
            value = value.referenced_value()
        elements = (
            tensor_elements(value) if tensor_kind(value) else pointer_elements(value, int(count))
        )
        if elements is None or elements.count == 0:
            raise gdb.GdbError("There are no elements in GM or in this core's buffers.")
        return elements.as_array()


def register() -> None:
    gdb.pretty_printers.append(find_printer)
    ElementsOf()
