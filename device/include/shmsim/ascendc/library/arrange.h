// Calls that move, pad, filter or generate elements.
#pragma once

#include "shmsim/ascendc/library/forms.h"
#include "shmsim/ascendc/vector/rearrange.h"

SHMSIM_LIBRARY_ROWS(Select, Common)

namespace shmsim::ascendc::library {

// Only so that the call below parses. A shape's own `get` is found through its type.
template <size_t>
void get();

template <typename Layout>
__aicore__ void convert_format(const Call& call, bool fractal, bool to_plain, const Layout& plain,
                               const Vector& result, const Vector& source) {
  const auto& shape = plain.GetShape();
  const uint32_t axes[] = {uint32_t(get<0>(shape)), uint32_t(get<1>(shape)),
                           uint32_t(get<2>(shape)), uint32_t(get<3>(shape)),
                           uint32_t(get<4>(shape))};
  convert_format(call, fractal, to_plain, axes, result, source);
}

}  // namespace shmsim::ascendc::library

namespace AscendC {

struct PadParams {
  constexpr PadParams(uint16_t left = 0, uint16_t right = 0, int32_t value = 0)
      : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad;
  uint16_t rightPad;
  int32_t padValue;
};

struct UnPadParams {
  constexpr UnPadParams(uint16_t left = 0, uint16_t right = 0) : leftPad(left), rightPad(right) {}

  uint16_t leftPad;  // Reserved.
  uint16_t rightPad;
};

template <typename From, typename To>
struct TransDataParams {
  From srcLayout;
  To dstLayout;
};

struct DropOutShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

inline constexpr uint16_t PHILOX_KEY_SIZE = 2;
inline constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

#define SHMSIM_TENSORS const LocalTensor<T>&dst, const LocalTensor<T>&src

// A column grows to one block in the scratch, and from there to longer rows.
#define SHMSIM_BROADCAST(room, Name, ...)                                           \
  template <typename T, int32_t dim, int32_t axis, bool = false>                    \
  __aicore__ void Name(SHMSIM_TENSORS, const uint32_t* dstShape,                    \
                       const uint32_t* srcShape __VA_ARGS__) {                      \
    using namespace shmsim::ascendc;                                                \
    if (dim == 2 && srcShape[0] > 1 && srcShape[1] == 1 &&                          \
        dstShape[1] * sizeof(T) > ONE_BLK_SIZE) {                                   \
      library::use_scratch({"Broadcast", room}, library::kOneBlock, lanes_of(src)); \
    }                                                                               \
    BroadcastTiling tiling{dim};                                                    \
    Broadcast(dst, src, dstShape, srcShape, &tiling);                               \
  }
SHMSIM_BROADCAST(Vector{}, Broadcast, )
SHMSIM_BROADCAST(Vector{}, BroadCast, )
SHMSIM_BROADCAST(lanes_of(scratch), Broadcast, , const LocalTensor<uint8_t>& scratch)
SHMSIM_BROADCAST(lanes_of(scratch), BroadCast, , const LocalTensor<uint8_t>& scratch)

#define SHMSIM_TRANSPOSE(SCRATCH, room, Name)                                             \
  template <typename T>                                                                   \
  __aicore__ void Name(SHMSIM_TENSORS, SCRATCH() TransposeType type,                      \
                       const ConfusionTransposeTiling& tiling) {                          \
    SHMSIM_LIBRARY_CALL(Transpose, T);                                                    \
    library::transpose_axes({#Name, room}, static_cast<uint32_t>(type),                   \
                            {tiling.param0, tiling.param1, tiling.param2, tiling.param3}, \
                            lanes_of(dst), lanes_of(src));                                \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_TRANSPOSE, Transpose)
SHMSIM_EITHER_SCRATCH(SHMSIM_TRANSPOSE, ConfusionTranspose)

#define SHMSIM_OTHERS(SCRATCH, room, ...)                                                        \
  template <const TransDataConfig& config, typename T, typename From, typename To>               \
  __aicore__ void TransData(SHMSIM_TENSORS, SCRATCH() const TransDataParams<From, To>& params) { \
    SHMSIM_LIBRARY_CALL(TransData, T);                                                           \
    constexpr bool kToPlain = config.dstFormat == DataFormat::NCDHW;                             \
    constexpr DataFormat kOther = kToPlain ? config.srcFormat : config.dstFormat;                \
    constexpr bool kFractal = kOther == DataFormat::FRACTAL_Z_3D;                                \
    static_assert((kToPlain || config.srcFormat == DataFormat::NCDHW) &&                         \
                      (kFractal || kOther == DataFormat::NDC1HWC0),                              \
                  "TransData converts between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");              \
    if constexpr (kToPlain) {                                                                    \
      library::convert_format({"TransData", room}, kFractal, true, params.dstLayout,             \
                              lanes_of(dst), lanes_of(src));                                     \
    } else {                                                                                     \
      library::convert_format({"TransData", room}, kFractal, false, params.srcLayout,            \
                              lanes_of(dst), lanes_of(src));                                     \
    }                                                                                            \
  }                                                                                              \
  template <typename T>                                                                          \
  __aicore__ void Pad(SHMSIM_TENSORS, const PadParams& pad, SCRATCH() const PadTiling& tiling) { \
    SHMSIM_LIBRARY_CALL(Pad, T);                                                                 \
    const uint32_t pitch = library::padded<T>(tiling.srcWidth);                                  \
    const bool grows = pitch != tiling.srcWidth;                                                 \
    library::repitch(                                                                            \
        {"Pad", room},                                                                           \
        {tiling.srcHeight, grows ? tiling.srcWidth : pitch - pad.rightPad, tiling.srcWidth},     \
        pad.leftPad, pitch, scalar_of<T>(pad.padValue), lanes_of(dst), lanes_of(src));           \
  }                                                                                              \
  template <typename T>                                                                          \
  __aicore__ void UnPad(SHMSIM_TENSORS, const UnPadParams& pad,                                  \
                        SCRATCH() const UnPadTiling& tiling) {                                   \
    SHMSIM_LIBRARY_CALL(UnPad, T);                                                               \
    const uint32_t kept = tiling.srcWidth - pad.rightPad;                                        \
    library::repitch({"UnPad", room}, {tiling.srcHeight, kept, tiling.srcWidth}, 0, kept, {},    \
                     lanes_of(dst), lanes_of(src));                                              \
  }                                                                                              \
  template <typename T, bool isInitBitMode = false, uint32_t mode = 0>                           \
  __aicore__ void DropOut(SHMSIM_TENSORS, const LocalTensor<uint8_t>& mask,                      \
                          SCRATCH() float keepProb, const DropOutShapeInfo& shape) {             \
    SHMSIM_LIBRARY_CALL(DropOut, T);                                                             \
    const uint32_t columns = shape.srcLastAxis;                                                  \
    const bool by_bits = mode == 0 ? shape.maskLastAxis < columns : mode > 2;                    \
    library::drop_out({"DropOut", room}, {shape.firstAxis, columns, columns}, by_bits,           \
                      mode == 2 || mode == 3 ? columns : shape.maskLastAxis * (by_bits ? 8 : 1), \
                      keepProb, lanes_of(dst), lanes_of(src), lanes_of(mask));                   \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_OTHERS, )

#define SHMSIM_SELECT(Name, First, Second)                                                    \
  template <typename T, typename U, bool isReuseMask = true>                                  \
  __aicore__ void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1,      \
                       const LocalTensor<U>& mask, const LocalTensor<uint8_t>& scratch,       \
                       const SelectWithBytesMaskShapeInfo& shape) {                           \
    SHMSIM_LIBRARY_CALL(Select, T);                                                           \
    library::select_by_mask(                                                                  \
        {#Name, lanes_of(scratch)}, {shape.firstAxis, shape.srcLastAxis, shape.srcLastAxis},  \
        shape.maskLastAxis, lanes_of(dst), either<T>(src0), either<T>(src1), lanes_of(mask)); \
  }
SHMSIM_SELECT(Select, LocalTensor<T>, T)
SHMSIM_SELECT(Select, T, LocalTensor<T>)
SHMSIM_SELECT(SelectWithBytesMask, LocalTensor<T>, T)
SHMSIM_SELECT(SelectWithBytesMask, T, LocalTensor<T>)

#define SHMSIM_PROGRESSION(Name)                                                                \
  template <typename T>                                                                         \
  __aicore__ void Name(const LocalTensor<T>& dst, shmsim::ascendc::Like<T> first,               \
                       shmsim::ascendc::Like<T> step, int32_t count) {                          \
    SHMSIM_LIBRARY_CALL(Arange, T);                                                             \
    library::progression(#Name, lanes_of(dst), scalar_of<T>(first), scalar_of<T>(step), count); \
  }
SHMSIM_PROGRESSION(Arange)
SHMSIM_PROGRESSION(ArithProgression)

template <uint16_t rounds = 7, typename T>
__aicore__ void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key,
                             const PhiloxCounter& counter, const PhiloxRandomParams& shape) {
  SHMSIM_LIBRARY_CALL(PhiloxRandom, T);
  static_assert(rounds == 7 || rounds == 10, "PhiloxRandom takes 7 or 10 rounds");
  library::philox(lanes_of(dst), rounds, key, counter, {shape.row, shape.column, shape.stride});
}

template <uint16_t rounds = 7, typename T>
__aicore__ void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key,
                             const PhiloxCounter& counter, uint16_t count) {
  PhiloxRandom<rounds>(dst, key, counter, PhiloxRandomParams{count, 1, count});
}

#undef SHMSIM_PROGRESSION
#undef SHMSIM_SELECT
#undef SHMSIM_OTHERS
#undef SHMSIM_TRANSPOSE
#undef SHMSIM_BROADCAST
#undef SHMSIM_TENSORS

}  // namespace AscendC
