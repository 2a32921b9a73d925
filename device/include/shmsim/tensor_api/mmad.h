// The product of tensors in L0A and L0B.
#pragma once

#include "shmsim/tensor_api/atom.h"
#include "shmsim/tensor_api/view.h"

namespace AscendC::Te {

enum class MmadType : uint8_t { NORMAL, MX };

struct MmadTrait {
  constexpr MmadTrait() {}
  constexpr MmadTrait(int32_t offset, bool alignK, bool fromBias, bool noGemv, MmadType type)
      : fmOffset(offset),
        kDirectionAlign(alignK),
        cmatrixSource(fromBias),
        disableGemv(noGemv),
        mmadType(type) {}

  // The vendor keeps the first two only for compatibility.
  int32_t fmOffset = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool disableGemv = true;
  MmadType mmadType = MmadType::NORMAL;
};

struct MmadTraitDefault {
  using TraitType = MmadTrait;
  static constexpr TraitType value = {};
};

struct MmadParams {
  constexpr MmadParams() {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t flag, bool fromZero)
      : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixInitVal(fromZero) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  uint8_t unitFlag = 0;
  bool cmatrixInitVal = false;
};

}  // namespace AscendC::Te

namespace shmsim::tensor_api {

template <typename Tensor>
__aicore__ inline ascendc::Matrix matrix_of(const Tensor& tensor) {
  return {operand_of(tensor), element_type_of<Value<Tensor>>};
}

template <const AscendC::Te::MmadTrait& kTrait, typename C, typename A, typename B>
__aicore__ inline ascendc::MmadCall product_of(const C& c, const A& a, const B& b,
                                               const AscendC::Te::MmadParams& params) {
  using ascendc::MmadForm;
  using AscendC::Te::Location;
  constexpr AscendC::Te::MmadTrait kCopied = kTrait;
  constexpr bool kScaled = kCopied.mmadType == AscendC::Te::MmadType::MX;
  static_assert(kIsIn<C, Location::L0C> && kIsIn<A, Location::L0A> && kIsIn<B, Location::L0B>,
                "Mmad takes tensors in L0C, L0A and L0B");
  static_assert(
      kFormatOf<C> == Format::nz && kFormatOf<A> == Format::nz && kFormatOf<B> == Format::zn,
      "Mmad takes its result and its left matrix as NZ, and its right matrix as ZN");
  SHMSIM_REQUIRE(TensorApi, Value<A>);
  if constexpr (kScaled) {
    SHMSIM_REQUIRE(MmadMxOfPair, Value<A>, Value<B>);
  } else {
    SHMSIM_REQUIRE(MmadOfPair, Value<A>, Value<B>);
  }
  SHMSIM_REQUIRE(MmadInto, Value<A>, Value<C>);
  AscendC::MmadParams basic(params.m, params.n, params.k, params.unitFlag, kCopied.cmatrixSource,
                            params.cmatrixInitVal);
  basic.disableGemv = kCopied.disableGemv;
  return {kScaled ? MmadForm::scaled : MmadForm::dense,
          matrix_of(c),
          matrix_of(a),
          matrix_of(b),
          basic,
          0};
}

}  // namespace shmsim::tensor_api

namespace AscendC::Te {

struct MmadOperation {
  using DefaultTrait = MmadTraitDefault;

  template <typename Trait, const Trait& kTrait, typename C, typename A, typename B>
  __aicore__ static void Mmad(const C& c, const A& a, const B& b, const MmadParams& params) {
    shmsim::ascendc::multiply_matrices(shmsim::tensor_api::product_of<kTrait>(c, a, b, params));
  }

  // The sums start from the bias, whatever the parameters and the trait say.
  template <typename Trait, const Trait& kTrait, typename C, typename A, typename B, typename Bias>
  __aicore__ static void Mmad(const C& c, const A& a, const B& b, const Bias& bias,
                              const MmadParams& params) {
    static_assert(shmsim::tensor_api::kIsIn<Bias, Location::BIAS> &&
                      Std::is_same_v<shmsim::tensor_api::Value<Bias>, shmsim::tensor_api::Value<C>>,
                  "Mmad takes a bias in the bias table, of the type of its result");
    shmsim::ascendc::MmadCall call = shmsim::tensor_api::product_of<kTrait>(c, a, b, params);
    call.params.cmatrixSource = true;
    call.params.cmatrixInitVal = false;
    call.bias_address = shmsim::tensor_api::operand_of(bias).address;
    shmsim::ascendc::multiply_matrices(call);
  }

  template <typename Trait, const Trait& kTrait, typename... Tensors,
            Std::enable_if_t<(IsAttrTensorV<Tensors> && ...), int> = 0>
  __aicore__ static void Mmad(const Tensors&...) {
    static_assert(shmsim::ascendc::kSimulated<Trait>,
                  "Mmad needs its sizes: call it with atom.with(MmadParams(...))");
  }
};
struct MmadOpWith : MmadOperation {};

}  // namespace AscendC::Te
