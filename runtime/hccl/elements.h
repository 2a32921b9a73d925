// HCCL's data types, and its reductions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "hccl/hccl_types.h"

namespace shmsim::hccl {

// A call that HCCL would refuse. The text completes "HcclAllReduce fails: ...".
struct Refusal {
  HcclResult code;
  std::string why;
};

struct Reduction {
  HcclDataType type;
  HcclReduceOp op;

  // Each step rounds to the type.
  void apply(std::span<std::byte> total, const std::byte* operand) const;
};

// These throw a Refusal for a number that names nothing, and for a type that cannot be reduced.
std::uint64_t bytes_of_type(std::uint32_t type);
Reduction reduction_of(std::uint32_t type, std::uint32_t op);

const char* name_of_type(std::uint32_t type);
const char* name_of_op(std::uint32_t op);

}  // namespace shmsim::hccl
