// Sorting and merging of scores with their indices.
#pragma once

#include "shmsim/ascendc/library/engine.h"
#include "shmsim/ascendc/vector/operands.h"

namespace AscendC {

inline constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
  __aicore__ MrgSort4Info() {}
  __aicore__ MrgSort4Info(const uint16_t* lengths, bool stopsEarly, uint16_t valid,
                          uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stopsEarly),
        validBit(valid),
        repeatTimes(static_cast<uint8_t>(repeats)) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
  __aicore__ MrgSortSrcList() {}
  __aicore__ MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                            const LocalTensor<T>& third, const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

template <typename T>
__aicore__ void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
                       const LocalTensor<uint32_t>& indices, int32_t repeatTime) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Sort32, T);
  sort(lanes_of(dst), lanes_of(scores), lanes_of(indices), repeatTime, 32);
}

template <typename T, bool isFullSort>
__aicore__ void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
                     const LocalTensor<uint32_t>& indices, const LocalTensor<T>& scratch,
                     int32_t repeatTime) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Sort, T);
  if (isFullSort && repeatTime > 1) {
    library::use_scratch({"Sort", lanes_of(scratch)}, library::need_for_sorting(32 * repeatTime),
                         lanes_of(scores));
  }
  sort(lanes_of(dst), lanes_of(scores), lanes_of(indices), isFullSort ? 1 : repeatTime,
       isFullSort ? 32 * repeatTime : 32);
}

// Scores are sorted where they are; only older chips have to pack them first.
template <typename T>
__aicore__ void Concat(LocalTensor<T>& packed, const LocalTensor<T>& src,
                       const LocalTensor<T>& /*scratch*/, int32_t /*repeatTime*/) {
  packed = src;
}

template <typename T>
__aicore__ void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                        const LocalTensor<T>& sorted, int32_t repeatTime) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Extract, T);
  split_records(lanes_of(scores), lanes_of(indices), lanes_of(sorted), 32 * repeatTime);
}

template <typename T>
__aicore__ void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src,
                        const MrgSort4Info& info) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(MrgSort, T);
  const uint16_t* lengths = info.elementLengths;
  merge(lanes_of(dst),
        {{lanes_of(src.src1), lanes_of(src.src2), lanes_of(src.src3), lanes_of(src.src4)},
         {lengths[0], lengths[1], lengths[2], lengths[3]},
         info.validBit,
         info.repeatTimes,
         info.ifExhaustedSuspension});
}

__aicore__ inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third,
                                        uint16_t& fourth) {
  const uint64_t taken = shmsim::ascendc::read_outcome(shmsim::ascendc::VectorOutcome::merged);
  first = static_cast<uint16_t>(taken);
  second = static_cast<uint16_t>(taken >> 16);
  third = static_cast<uint16_t>(taken >> 32);
  fourth = static_cast<uint16_t>(taken >> 48);
}

template <typename T, bool isExhaustedSuspension = false>
__aicore__ void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src,
                        const uint16_t* lengths, uint32_t* taken, uint16_t validBit,
                        int32_t repeatTime) {
  MrgSort(dst, src, MrgSort4Info(lengths, isExhaustedSuspension, validBit, repeatTime));
  if constexpr (isExhaustedSuspension) {
    uint16_t counts[MRG_SORT_ELEMENT_LEN];
    GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
    for (int32_t list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) {
      taken[list] = counts[list];
    }
  }
}

template <typename T>
__aicore__ constexpr uint32_t GetSortLen(uint32_t records) {
  return records * (8 / sizeof(T));
}

template <typename T>
__aicore__ constexpr uint32_t GetSortOffset(uint32_t records) {
  return GetSortLen<T>(records);
}

}  // namespace AscendC
