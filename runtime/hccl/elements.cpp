#include "runtime/hccl/elements.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "device/ascendc/numbers/convert.h"

namespace shmsim::hccl {
namespace {

struct TypeFacts {
  const char* name;
  std::uint8_t bytes;
};
constexpr TypeFacts kTypes[] = {
    {"int8", 1},    {"int16", 2}, {"int32", 4},  {"fp16", 2},    {"fp32", 4},    {"int64", 8},
    {"uint64", 8},  {"uint8", 1}, {"uint16", 2}, {"uint32", 4},  {"fp64", 8},    {"bfp16", 2},
    {"int128", 16}, {"", 0},      {"hif8", 1},   {"fp8e4m3", 1}, {"fp8e5m2", 1}, {"fp8e8m0", 1}};
constexpr const char* kOps[] = {"sum", "prod", "max", "min"};

// Integers wrap, so sums and products are made in `Wide`.
template <typename T, typename Wide = T>
void reduce_as(HcclReduceOp op, std::span<std::byte> total, const std::byte* operand) {
  const auto each = [&](auto combine) {
    for (std::size_t at = 0; at < total.size(); at += sizeof(T)) {
      T left;
      T right;
      std::memcpy(&left, &total[at], sizeof left);
      std::memcpy(&right, operand + at, sizeof right);
      left = static_cast<T>(combine(left, right));
      std::memcpy(&total[at], &left, sizeof left);
    }
  };
  switch (op) {
    case HCCL_REDUCE_SUM:
      return each(
          [](T left, T right) { return static_cast<Wide>(left) + static_cast<Wide>(right); });
    case HCCL_REDUCE_PROD:
      return each(
          [](T left, T right) { return static_cast<Wide>(left) * static_cast<Wide>(right); });
    case HCCL_REDUCE_MAX:
      return each([](T left, T right) { return std::isnan(right) || right > left ? right : left; });
    default:
      return each([](T left, T right) { return std::isnan(right) || right < left ? right : left; });
  }
}

void reduce_short_floats(ElementType type, HcclReduceOp op, std::span<std::byte> total,
                         const std::byte* operand) {
  std::array<float, 1024> left;
  std::array<float, 1024> right;
  for (std::size_t at = 0; at < total.size(); at += 2 * left.size()) {
    const std::size_t count = std::min(left.size(), (total.size() - at) / 2);
    convert({ElementType::float32, type}, left.data(), &total[at], count);
    convert({ElementType::float32, type}, right.data(), operand + at, count);
    reduce_as<float>(op, std::as_writable_bytes(std::span(left).first(count)),
                     reinterpret_cast<const std::byte*>(right.data()));
    convert({type, ElementType::float32}, &total[at], left.data(), count);
  }
}

}  // namespace

void Reduction::apply(std::span<std::byte> total, const std::byte* operand) const {
  switch (type) {
    case HCCL_DATA_TYPE_INT8:
      return reduce_as<std::int8_t, std::uint32_t>(op, total, operand);
    case HCCL_DATA_TYPE_INT16:
      return reduce_as<std::int16_t, std::uint32_t>(op, total, operand);
    case HCCL_DATA_TYPE_INT32:
      return reduce_as<std::int32_t, std::uint32_t>(op, total, operand);
    case HCCL_DATA_TYPE_INT64:
      return reduce_as<std::int64_t, std::uint64_t>(op, total, operand);
    case HCCL_DATA_TYPE_FP16:
      return reduce_short_floats(ElementType::float16, op, total, operand);
    case HCCL_DATA_TYPE_BFP16:
      return reduce_short_floats(ElementType::bfloat16, op, total, operand);
    default:
      return reduce_as<float>(op, total, operand);
  }
}

std::uint64_t bytes_of_type(std::uint32_t type) {
  if (type >= std::size(kTypes) || kTypes[type].bytes == 0) {
    throw Refusal{HCCL_E_PARA, fmt::format("there is no data type {}", type)};
  }
  return kTypes[type].bytes;
}

Reduction reduction_of(std::uint32_t type, std::uint32_t op) {
  bytes_of_type(type);
  if (op >= std::size(kOps)) {
    throw Refusal{HCCL_E_PARA, fmt::format("there is no reduction {}", op)};
  }
  const bool lacks_product = type == HCCL_DATA_TYPE_INT16 || type == HCCL_DATA_TYPE_BFP16;
  if ((type > HCCL_DATA_TYPE_INT64 && type != HCCL_DATA_TYPE_BFP16) ||
      (op == HCCL_REDUCE_PROD && lacks_product)) {
    throw Refusal{HCCL_E_NOT_SUPPORT,
                  fmt::format("HCCL has no {} of {}", kOps[op], kTypes[type].name)};
  }
  return {static_cast<HcclDataType>(type), static_cast<HcclReduceOp>(op)};
}

const char* name_of_type(std::uint32_t type) { return kTypes[type].name; }
const char* name_of_op(std::uint32_t op) { return kOps[op]; }

}  // namespace shmsim::hccl
