// The enhanced DataCopy of dav-2002, whose vector unit moves tiles between UB and L0C.
#pragma once

#include "shmsim/ascendc/cube/mmad.h"
#include "shmsim/ascendc/data_copy.h"

enum pad_t : uint8_t { PAD_NONE };

namespace AscendC {

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE,
};

enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

struct DataCopyEnhancedParams {
  constexpr DataCopyEnhancedParams() = default;
  constexpr DataCopyEnhancedParams(BlockMode mode, DeqScale scale = DeqScale::DEQ_NONE,
                                   uint64_t value = 0, uint8_t store = 0, bool relu = false,
                                   pad_t pad = pad_t::PAD_NONE, uint64_t padding = 0)
      : blockMode(mode),
        deqScale(scale),
        deqValue(value),
        sidStoreMode(store),
        isRelu(relu),
        padMode(pad),
        padValue(padding) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = pad_t::PAD_NONE;
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

}  // namespace AscendC

namespace shmsim::ascendc {

// Where neither side is in L0C, this is a plain copy of blocks.
__aicore__ void copy_enhanced(Matrix to, Matrix from, const Bursts& bursts,
                              AscendC::DataCopyEnhancedParams params);

}  // namespace shmsim::ascendc

namespace AscendC {

template <typename T, typename U, template <typename> class To, template <typename> class From>
__aicore__ inline void DataCopy(const To<T>& to, const From<U>& from, const DataCopyParams& params,
                                const DataCopyEnhancedParams& enhanced) {
  using namespace shmsim::ascendc;
  copy_enhanced({operand(to), shmsim::element_type_of<T>},
                {operand(from), shmsim::element_type_of<U>}, bursts_of(params), enhanced);
}

}  // namespace AscendC
