#include <fmt/core.h>

#include <span>
#include <vector>

#include "device/ascendc/core/place.h"
#include "device/ascendc/debug/print.h"
#include "device/ascendc/numbers/convert.h"
#include "utils/debug/asc_dump.h"

namespace shmsim::ascendc {
namespace {

struct Elements {
  ElementType type;
  std::uint32_t count;
  std::vector<std::byte> bytes;
};

// Nested lists, with a dash for each element that the shape has and the dump lacks.
void append_list(std::string& text, const Elements& elements, std::span<const std::uint32_t> shape,
                 const char* separator, std::uint64_t& index) {
  if (shape.empty()) {
    text +=
        index < elements.count
            ? to_text({elements.type, load_element(elements.type, elements.bytes.data(), index)})
            : "-";
    ++index;
    return;
  }
  text += '[';
  for (std::uint32_t item = 0; item < shape.front(); ++item) {
    text += item == 0 ? "" : shape.size() == 1 ? separator : ",\n";
    append_list(text, elements, shape.subspan(1), separator, index);
  }
  text += ']';
}

// The vendor's call drains the pipes first, and so can hide a missing wait.
std::vector<std::byte> fetch(Core& core, Place from, std::uint64_t size) {
  std::vector<std::byte> bytes(size);
  core.barrier_all();
  Operation operation("DumpTensor", from.space == Space::l0c ? Pipe::cube : Pipe::mte2);
  operation.touch(from.space, AccessMode::read, Extent::contiguous(from.address, size), true);
  core.issue(operation,
             [from, size, into = bytes.data()](Port& port) { read_bytes(port, into, from, size); });
  core.barrier_all();
  return bytes;
}

// Types and positions go by the names in the vendor's dumps, which scripts read.
std::string_view dumped_name(ElementType type) {
  const std::string_view name = name_of(type);
  return type == ElementType::float16   ? "float16"
         : type == ElementType::float32 ? "float32"
                                        : name.substr(0, name.rfind("_t"));
}

std::string_view dumped_name(Space space) {
  return space == Space::bias ? "BIAS" : space == Space::fixpipe ? "FIXBUF" : name_of(space);
}

// With no shape, the elements are one list.
void print_elements(const Elements& elements, std::uint32_t tag, std::uint64_t address,
                    std::string_view position, std::span<const std::uint32_t> shape) {
  std::string text =
      fmt::format("DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}\n", tag,
                  address, dumped_name(elements.type), position, elements.count);
  std::uint64_t index = 0;
  append_list(text, elements, shape.empty() ? std::span(&elements.count, 1) : shape,
              shape.empty() ? ", " : ",", index);
  write_lines(text + '\n');
}

std::uint64_t bytes_in(ElementType type, std::uint64_t count) {
  return ceil_div(count * bits_of(type), 8);
}

}  // namespace

void dump_elements(Operand from, ElementType type, std::uint32_t tag, std::uint32_t count,
                   const std::uint32_t* shape, std::uint32_t dimensions) {
  Core& core = Core::current();
  const Place place = place_of(core, from);
  if (reaches(core, place.space)) {
    print_elements({type, count, fetch(core, place, bytes_in(type, count))}, tag, place.address,
                   dumped_name(place.space), {shape, dimensions});
  }
}

void dump_register(const void* elements, ElementType type, std::uint32_t tag, std::uint32_t count) {
  const auto* first = static_cast<const std::byte*>(elements);
  print_elements({type, count, {first, first + bytes_in(type, count)}}, tag, 0, "REG", {});
}

}  // namespace shmsim::ascendc
