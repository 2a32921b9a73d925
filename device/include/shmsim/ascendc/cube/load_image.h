// The 3D forms of LoadData, which unfold a feature map into a matrix as a convolution reads it.
#pragma once

#include "shmsim/ascendc/chip_table/cube.h"
#include "shmsim/ascendc/tensor.h"

namespace shmsim::ascendc {

// Programs give these as an array, a pointer or a list in braces.
struct Pads {
  constexpr Pads(uint8_t left = 0, uint8_t right = 0, uint8_t top = 0, uint8_t bottom = 0)
      : left(left), right(right), top(top), bottom(bottom) {}
  constexpr Pads(const uint8_t* four) : Pads(four[0], four[1], four[2], four[3]) {}

  uint8_t left, right, top, bottom;
};

}  // namespace shmsim::ascendc

namespace AscendC {

inline constexpr int32_t PAD_SIZE = 4;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

struct LoadDataRepeatParamWithStride {
  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint16_t dstStride = 0;
};
using LoadDataRepeatParam = LoadDataRepeatParamWithStride;

template <typename T>
struct LoadData3DParamsV2 {
  constexpr LoadData3DParamsV2() {}
  constexpr LoadData3DParamsV2(shmsim::ascendc::Pads pads, uint16_t height, uint16_t width,
                               uint16_t channels, uint16_t kSize, uint16_t mSize, uint16_t kStart,
                               uint16_t mStart, uint8_t stepW, uint8_t stepH, uint8_t windowW,
                               uint8_t windowH, uint8_t dilationW, uint8_t dilationH,
                               bool transpose, bool smallK, T value, bool wideWindow = false,
                               bool tallWindow = false, bool rightMap = false)
      : padList{pads.left, pads.right, pads.top, pads.bottom},
        l1H(height),
        l1W(width),
        channelSize(channels),
        kExtension(kSize),
        mExtension(mSize),
        kStartPt(kStart),
        mStartPt(mStart),
        strideW(stepW),
        strideH(stepH),
        filterW(windowW),
        filterH(windowH),
        dilationFilterW(dilationW),
        dilationFilterH(dilationH),
        enTranspose(transpose),
        enSmallK(smallK),
        padValue(value),
        filterSizeW(wideWindow),
        filterSizeH(tallWindow),
        fMatrixCtrl(rightMap) {}

  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  T padValue{};
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

// The same, packed as the hardware takes it.
struct LoadData3DParamsV2Pro {
  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;                  // Words of 16 bits: k size, m size, k start, m start.
  uint64_t filterConfig = 0x010101010101;  // Bytes, width first: stride, size, dilation.
};

template <typename T>
struct LoadData3DParamsV1 {
  static_assert(shmsim::ascendc::kSimulated<T>, "shmsim does not simulate LoadData3DParamsV1");
};

}  // namespace AscendC

namespace shmsim::ascendc {

struct FeatureMap {
  uint16_t height = 0;
  uint16_t width = 0;
  uint8_t left = 0;
  uint8_t right = 0;
  uint8_t top = 0;
  uint8_t bottom = 0;
};

__aicore__ void set_feature_map(AscendC::FmatrixMode side, FeatureMap map);
__aicore__ void set_image_padding(uint64_t bits);
__aicore__ void set_image_boundary(uint32_t address);
__aicore__ void set_image_repeat(AscendC::LoadDataRepeatParamWithStride repeat);
__aicore__ void load_image(Operand to, Operand from, AscendC::LoadData3DParamsV2Pro params,
                           uint32_t bits);

template <bool kSetsMap, bool kSetsPadding, typename T>
__aicore__ inline void unfold(const AscendC::LocalTensor<T>& to,
                              const AscendC::LocalTensor<T>& from,
                              const AscendC::LoadData3DParamsV2<T>& p) {
  if constexpr (kSetsMap) {
    set_feature_map(static_cast<AscendC::FmatrixMode>(p.fMatrixCtrl),
                    {p.l1H, p.l1W, p.padList[0], p.padList[1], p.padList[2], p.padList[3]});
  }
  if constexpr (kSetsPadding) {
    set_image_padding(to_bits(p.padValue));
  }
  const uint16_t extent[] = {p.kExtension, p.mExtension, p.kStartPt, p.mStartPt};
  const uint8_t filter[] = {p.strideW, p.strideH,         p.filterW,
                            p.filterH, p.dilationFilterW, p.dilationFilterH};
  load_image(operand(to), operand(from),
             {p.channelSize, p.enTranspose, p.enSmallK, p.filterSizeW, p.filterSizeH, p.fMatrixCtrl,
              to_bits(extent), to_bits(filter)},
             kElementBits<T>);
}

}  // namespace shmsim::ascendc

namespace AscendC {

__aicore__ inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[PAD_SIZE],
                                  FmatrixMode side) {
  shmsim::ascendc::set_feature_map(side, {height, width, pads[0], pads[1], pads[2], pads[3]});
}
__aicore__ inline void Load3DSetFMatrixCal(uint16_t height, uint16_t width,
                                           const uint8_t pads[PAD_SIZE]) {
  SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_LEFT);
}
__aicore__ inline void Load3DSetFMatrixBCal(uint16_t height, uint16_t width,
                                            const uint8_t pads[PAD_SIZE]) {
  SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_RIGHT);
}
template <typename T>
__aicore__ inline void SetLoadDataPaddingValue(T value) {
  shmsim::ascendc::set_image_padding(shmsim::ascendc::to_bits(value));
}
__aicore__ inline void SetLoadDataBoundary(uint32_t address) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::SetLoadDataBoundary>();
  shmsim::ascendc::set_image_boundary(address);
}
__aicore__ inline void SetLoadDataRepeat(const LoadDataRepeatParam& repeat) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::SetLoadDataRepeat>();
  shmsim::ascendc::set_image_repeat(repeat);
}
__aicore__ inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& repeat) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::LoadDataWithStride>();
  shmsim::ascendc::set_image_repeat(repeat);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
__aicore__ inline void LoadData(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                const LoadData3DParamsV2<T>& params) {
  shmsim::ascendc::unfold<config.isSetFMatrix, config.isSetPadding>(to, from, params);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
__aicore__ inline void LoadDataWithStride(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                          const LoadData3DParamsV2<T>& params) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::LoadDataWithStride>();
  LoadData<T, config>(to, from, params);
}

// Its type is deduced, so that a list in braces never means this form.
template <typename T, typename Params, typename = decltype(Params::filterConfig)>
__aicore__ inline void LoadData(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                const Params& params) {
  using namespace shmsim::ascendc;
  load_image(operand(to), operand(from), params, kElementBits<T>);
}

}  // namespace AscendC
