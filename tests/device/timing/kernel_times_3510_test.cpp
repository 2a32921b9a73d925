// What compiled register code and threads cost on the 950PR_9589.
#include "simt_api/asc_simt.h"
#include "tests/device/timing/kernel_time.h"

namespace shmsim::test {
namespace {

constexpr double kCyclesPerTick = 1.65;
constexpr uint16_t kTurns = 2000;

struct Variables {
  Reg::RegTensor<float> a{};
  Reg::RegTensor<float> b{};
  Reg::RegTensor<int32_t> one;
  Reg::RegTensor<int32_t> quotient;
  Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::MaskReg some = Reg::CreateMask<float>();
};

template <auto kTurn>
__simd_vf__ void in_a_loop() {
  Variables v;
  Reg::Duplicate(v.one, 1);
  for (uint16_t turn = 0; turn < kTurns; ++turn) {
    kTurn(v);
  }
}

template <auto kTurn>
__aicore__ void call_loop() {
  asc_vf_call<in_a_loop<kTurn>>();
}

template <auto kTurn>
double cycles_per_turn() {
  return ticks_of<call_loop<kTurn>>() * kCyclesPerTick / kTurns;
}

template <uint16_t kCount>
__simd_callee__ void inner_loop(Variables& v) {
  for (uint16_t turn = 0; turn < kCount; ++turn) {
    Reg::Abs(v.a, v.b, v.all);
  }
}

__simd_callee__ void unrolled_loop(Variables& v) {
#pragma unroll
  for (uint16_t turn = 0; turn < 2; ++turn) {
    Reg::Abs(v.a, v.b, v.all);
  }
}

TEST(RegisterTime, TheStartOfALoopShowsUnlessOtherWorkHidesIt) {
  EXPECT_NEAR(cycles_per_turn<inner_loop<2>>(), 6.5, 0.1);
  EXPECT_NEAR(cycles_per_turn<inner_loop<20>>(), 20 * 0.5, 0.1);
  EXPECT_NEAR(cycles_per_turn<unrolled_loop>(), 2 * 0.5, 0.1);
}

__simd_callee__ void reduce_and_spread(Variables& v) {
  Reg::ReduceMax(v.b, v.a, v.all);
  Reg::Duplicate(v.a, v.b, v.all);
}

__simd_callee__ void invert_mask(Variables& v) { Reg::Not(v.some, v.some, v.all); }

TEST(RegisterTime, BroadcastsAndMasksWaitForTheirOperands) {
  EXPECT_NEAR(cycles_per_turn<reduce_and_spread>(), 18 + 4, 0.2);
  EXPECT_NEAR(cycles_per_turn<invert_mask>(), 4, 0.1);
}

template <Reg::MaskMergeMode kMode>
__simd_callee__ void add_up(Variables& v) {
  Reg::Add<float, kMode>(v.a, v.a, v.b, v.all);
}

__simd_callee__ void divide_integers(Variables& v) { Reg::Div(v.quotient, v.one, v.one, v.all); }

TEST(RegisterTime, MergingAndDividingIntegersAreSeveralInstructions) {
  EXPECT_NEAR(cycles_per_turn<add_up<Reg::MaskMergeMode::ZEROING>>(), 4, 0.1);
  EXPECT_NEAR(cycles_per_turn<add_up<Reg::MaskMergeMode::MERGING>>(), 2 * 4, 0.1);
  EXPECT_GT(cycles_per_turn<divide_integers>(), 22 * 0.5);
}

__simd_callee__ void widen_and_narrow(Variables& v) {
  Reg::RegTensor<half> narrow;
  Reg::Cast<half, float, LayoutZMrgZRndRSatNS>(narrow, v.a, v.all);
  Reg::Cast<float, half, layoutZMrgZ>(v.a, narrow, v.all);
}

TEST(RegisterTime, ACastIsOneInstruction) {
  EXPECT_NEAR(cycles_per_turn<widen_and_narrow>(), 2 * 4, 0.1);
}

__aicore__ void absolute(uint32_t count) { Abs(floats(0), floats(1), count); }
__aicore__ void exponential(uint32_t count) { Exp(floats(0), floats(1), count); }

TEST(TensorTime, ACallOfOneRepeatShowsTheLatencyOfItsUnit) {
  const double more_ticks = ticks_of<often<exponential>>(64U) - ticks_of<often<absolute>>(64U);
  EXPECT_NEAR(more_ticks * kCyclesPerTick / 1000, 11 - 3.5, 1);
}

__simd_vf__ void sigmoid_rows(__ubuf__ float* result, __ubuf__ float* source, uint32_t count) {
  Variables v;
  Reg::Duplicate(v.b, 1.0F);
  for (uint32_t start = 0; start < count; start += 64) {
    Reg::LoadAlign(v.a, source + start);
    Reg::Neg(v.a, v.a, v.all);
    Reg::Exp(v.a, v.a, v.all);
    Reg::Add(v.a, v.a, v.b, v.all);
    Reg::Div(v.a, v.b, v.a, v.all);
    Reg::StoreAlign(result + start, v.a, v.all);
  }
}

__aicore__ void sigmoid_of_registers(uint32_t count) {
  sigmoid_rows((__ubuf__ float*)floats(0).GetPhyAddr(), (__ubuf__ float*)floats(1).GetPhyAddr(),
               count);
}

TEST(LibraryTime, IsThatOfRegisterCode) {
  EXPECT_NEAR(
      ticks_of<often<sigmoid_of_library>>(kFloats) / ticks_of<often<sigmoid_of_registers>>(kFloats),
      1, 0.3);
}

template <auto kThread, typename... Arguments>
__aicore__ void start_threads(uint32_t threads, Arguments... arguments) {
  asc_vf_call<kThread>(dim3(threads), arguments...);
}

// Each time on memory that no cache holds.
template <auto kThread, typename... Arguments>
double ticks_of_threads(uint32_t threads, Arguments... arguments) {
  DeviceArray<uint32_t> words(1 << 18);
  return ticks_of<start_threads<kThread, uint32_t*, Arguments...>>(threads, words.data(),
                                                                   arguments...);
}

// A coin for each turn and each group of so many threads.
__simt_callee__ bool tosses_heads(uint32_t turn, uint32_t neighbours) {
  const uint32_t mixed = (turn * 1024 + threadIdx.x / neighbours) * 0x9E3779B1U;
  return (mixed ^ mixed >> 15) * 0x85EBCA6BU >> 31 != 0;
}

__simt_vf__ void compute_either_way(uint32_t* words, uint32_t neighbours) {
  float value = 1;
  for (uint32_t turn = 0; turn < 200; ++turn) {
    if (tosses_heads(turn, neighbours)) {
      value = sinf(value);
    } else {
      value = cosf(value);
    }
  }
  words[threadIdx.x] = value < 1;
}

TEST(ThreadTime, AWarpRunsBothWaysInEachTurnThatDividesIt) {
  EXPECT_NEAR(ticks_of_threads<compute_either_way>(1024, 1U) /
                  ticks_of_threads<compute_either_way>(1024, 32U),
              2, 0.1);
}

__simt_vf__ void store_if_heads(uint32_t* words, uint32_t neighbours) {
  for (uint32_t turn = 0; turn < 200; ++turn) {
    if (tosses_heads(turn, neighbours)) {
      words[turn * 1024 + threadIdx.x] = turn;
    }
  }
}

TEST(ThreadTime, LanesThatSkipAStoreStayInStep) {
  EXPECT_LT(ticks_of_threads<store_if_heads>(1024, 1U),
            1.5 * ticks_of_threads<store_if_heads>(1024, 32U));
}

// The words are 0, so that the last load hits the data cache.
template <bool kDependent>
__simt_vf__ void load_two_lines(uint32_t* words) {
  uint32_t sum = 0;
  for (uint32_t turn = 1; turn <= 100; ++turn) {
    const uint32_t first = words[turn * 64 + threadIdx.x];
    const uint32_t second = words[turn * 64 + 32 + threadIdx.x + (kDependent ? first : 0)];
    sum += first + words[second];
  }
  words[threadIdx.x] = sum;
}

TEST(ThreadTime, LoadsWaitTogetherUnlessOneNeedsTheOther) {
  constexpr double kMissTicks = 325;
  EXPECT_NEAR(ticks_of_threads<load_two_lines<false>>(32) / 100, kMissTicks, 100);
  EXPECT_NEAR(ticks_of_threads<load_two_lines<true>>(32) / 100, 2 * kMissTicks, 150);
}

enum class Again { kept, loaded, loaded_as_volatile };

template <Again kAgain>
__simt_vf__ void use_a_word_twice(uint32_t* words) {
  for (uint32_t at = threadIdx.x; at < 1 << 15; at += 32) {
    const uint32_t word = words[at];
    if (word < 5) {
      std::conditional_t<kAgain == Again::loaded_as_volatile, volatile uint32_t, uint32_t>* again =
          words;
      words[at + (1 << 17)] = kAgain == Again::kept ? +word : +again[at];
    }
  }
}

TEST(ThreadTime, AWordThatAThreadHasJustLoadedIsInARegister) {
  const double kept = ticks_of_threads<use_a_word_twice<Again::kept>>(32);
  EXPECT_NEAR(ticks_of_threads<use_a_word_twice<Again::loaded>>(32) / kept, 1, 0.005);
  EXPECT_GT(ticks_of_threads<use_a_word_twice<Again::loaded_as_volatile>>(32) / kept, 1.02);
}

struct alignas(16) Four {
  uint32_t words[4];
};
struct alignas(8) TwoPairs {
  uint32_t words[4];
};

template <typename Cell>
__simt_vf__ void copy_cells(uint32_t* words) {
  Cell* cells = reinterpret_cast<Cell*>(words);
  for (uint32_t cell = threadIdx.x; cell < 1 << 15; cell += 1024) {
    cells[cell + (1 << 15)] = cells[cell];
  }
}

TEST(ThreadTime, NoAccessIsWiderThanEightBytes) {
  EXPECT_NEAR(
      ticks_of_threads<copy_cells<Four>>(1024) / ticks_of_threads<copy_cells<TwoPairs>>(1024), 1,
      0.01);
}

}  // namespace
}  // namespace shmsim::test
