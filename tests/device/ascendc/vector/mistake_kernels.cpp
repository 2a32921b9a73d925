// Wrong kernels for dav-2201, and right ones that resemble them. mistake_test.cpp judges them.
#include "tests/device/ascendc/vector/image_kernel.h"

namespace shmsim::test {

using namespace AscendC;

IMAGE_KERNEL(misaligned_operand) { Abs(ub<float>(kOut)[3], ub<float>(kFloats), 8); }
IMAGE_KERNEL(past_the_end) { Duplicate(ub<float>(kOut), 0.0F, 1 << 20); }
IMAGE_KERNEL(ragged_comparison) {
  Compares(ub<uint8_t>(kOut), ub<float>(kFloats), 0.0F, CMPMODE::EQ, 70);
}
IMAGE_KERNEL(wild_offset) {
  Gather(ub<float>(kOut), ub<float>(kFloats), ub<uint32_t>(kBits), 0, 8);
}
IMAGE_KERNEL(unset_scale) { Cast(ub<half>(kOut), ub<int32_t>(kInts), RoundMode::CAST_NONE, 8); }

// ---- What the chip lacks ----

IMAGE_KERNEL(missing_rounding) {
  Cast(ub<bfloat16_t>(kOut), ub<float>(kFloats), RoundMode::CAST_NONE, 8);
}
IMAGE_KERNEL(missing_cast) { Cast(ub<int8_t>(kOut), ub<float>(kFloats), RoundMode::CAST_RINT, 8); }
IMAGE_KERNEL(ordered_integers) {
  Compare(ub<uint8_t>(kOut), ub<int32_t>(kInts), ub<int32_t>(kBits), CMPMODE::LT, 64);
}
IMAGE_KERNEL(missing_scatter) {
  Scatter(ub<float>(kOut), ub<float>(kFloats), ub<uint32_t>(kOffsets), 0, 8);
}
IMAGE_KERNEL(summed_integers) {
  ReduceSum(ub<int32_t>(kOut), ub<int32_t>(kInts), ub<int32_t>(kOut + 1), 64);
}
IMAGE_KERNEL(selected_integers) {
  Select(ub<int32_t>(kOut), ub<uint8_t>(kBits), ub<int32_t>(kInts), 0,
         SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
}
IMAGE_KERNEL(missing_control_bit) { SetCtrlSpr<60, 60>(0); }

// ---- Overlap ----

IMAGE_KERNEL(overlap_in_part) {
  Add(ub<float>(kFloats), ub<float>(kFloats), ub<float>(kFloats)[8], 64);
}
IMAGE_KERNEL(repeat_reads_result) { Abs(ub<float>(kFloats)[64], ub<float>(kFloats), 128); }
IMAGE_KERNEL(widened_in_place) {
  Cast(ub<float>(kHalves), ub<half>(kHalves), RoundMode::CAST_NONE, 128);
}
IMAGE_KERNEL(accumulated_in_first_source) {
  Add(ub<float>(kOut), ub<float>(kOut), ub<float>(kFloats), 64, 2, {1, 1, 1, 0, 0, 8});
}
IMAGE_KERNEL(accumulated_quotient) {
  Div(ub<float>(kOut), ub<float>(kFloats), ub<float>(kOut), 64, 2, {1, 1, 1, 0, 8, 0});
}
IMAGE_KERNEL(blocks_on_each_other) { Duplicate(ub<float>(kOut), 1.0F, 64, 1, 0, 8); }
IMAGE_KERNEL(blocks_filled_in_place) { Brcb(ub<float>(kFloats), ub<float>(kFloats), 1, {1, 8}); }

IMAGE_KERNEL(allowed_overlaps) {
  const auto a = ub<float>(kFloats), b = ub<float>(kMoreFloats);
  const auto next = PipeBarrier<PIPE_V>;
  Mul(a, a, b, 500), next();
  Add(a, a, a[32], 32), next();
  Add(a, a, a[64], 64, 3, {1, 1, 1, 8, 16, 16}), next();
  Add(a, a, a[64], 64, 3, {1, 1, 1, 16, 16, 16}), next();
  Max(b, a, b, 64, 7, {1, 1, 1, 0, 8, 0}), next();
  Muls(a, a, 2.0F, 64, 4, {4, 4, 1, 1}), next();
  Abs(a, a[64], 256), next();
  Cast(ub<half>(kFloats), a, RoundMode::CAST_NONE, 512), next();
  Cast(b, ub<half>(kMoreFloats)[512], RoundMode::CAST_NONE, 512), next();
  Transpose(ub<half>(kHalves), ub<half>(kHalves));
}

// ---- Scratch ----

constexpr uint32_t kReservedSlot = 184 * 1024 / kSlotBytes;

__aicore__ inline void choose_or_five(uint32_t slot) {
  Select(ub<float>(slot), ub<uint8_t>(kBits), ub<float>(kFloats), 5.0F,
         SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
}

template <typename Between>
__aicore__ void keep_across(const LocalTensor<float>& place, Between between) {
  Adds(place, ub<float>(kMoreFloats), 0.0F, 64);
  PipeBarrier<PIPE_V>();
  between();
  PipeBarrier<PIPE_V>();
  Adds(ub<float>(kOut), place, 0.0F, 64);
}

IMAGE_KERNEL(kept_where_select_works) {
  keep_across(ub<float>(kReservedSlot), [] { choose_or_five(kOut + 1); });
}
IMAGE_KERNEL(kept_further_in_the_reserve) {
  keep_across(ub<float>(kReservedSlot + 2), [] { choose_or_five(kOut + 1); });
}
IMAGE_KERNEL(kept_where_a_reduction_works) {
  keep_across(ub<float>(kOut + 2),
              [] { ReduceMax(ub<float>(kOut + 1), ub<float>(kFloats), ub<float>(kOut + 2), 512); });
}
IMAGE_KERNEL(operand_in_the_reserve) {
  SetDeqScale(half(1));
  AddDeqRelu(ub<half>(kOut), ub<int32_t>(kReservedSlot), ub<int32_t>(kInts), 64);
}
IMAGE_KERNEL(scratch_too_small) {
  TPipe pipe;
  TBuf<> scratch, next;
  pipe.InitBuffer(scratch, 32);
  pipe.InitBuffer(next, 32);
  ReduceMax(ub<float>(kOut), ub<float>(kMoreFloats), scratch.Get<float>(), 512);
}

IMAGE_KERNEL(scratch_used_in_turns) {
  keep_across(ub<float>(kReservedSlot - 1), [] {
    choose_or_five(kOut + 1);
    choose_or_five(kOut + 2);
  });
  PipeBarrier<PIPE_V>();
  keep_across(ub<float>(kReservedSlot), [] {});
  ReduceMax(ub<float>(kOut + 3), ub<float>(kFloats), ub<float>(kOut + 3), 256);
}

// ---- Registers that nothing has set ----

IMAGE_KERNEL(unset_registers) {
  GetCmpMask(ub<uint8_t>(kOut));
  ub<float>(kOut).SetValue(8, GetAccVal<float>());
  ShiftLeft(ub<int32_t>(kOut)[16], ub<int32_t>(kInts), -1, 1);
}

}  // namespace shmsim::test
