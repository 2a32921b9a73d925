// The typed calls of a Matmul object. They check what the types allow, and fill in the job.
#pragma once

#include "shmsim/ascendc/matmul/constant_tiling.h"
#include "shmsim/ascendc/matmul/session.h"
#include "shmsim/ascendc/pipe.h"

namespace shmsim::ascendc::matmul {

constexpr Role role_of(bool is_served, bool is_dual_master) {
  if (g_coreType == AscendC::AIV) {
    return is_served ? Role::client : Role::idle;
  }
  if (g_coreType != AscendC::AIC) {
    return Role::idle;
  }
  return !is_served ? Role::direct : is_dual_master ? Role::partner : Role::idle;
}

__aicore__ inline AtomicKind atomic_of(uint8_t number) {
  if (number > static_cast<uint8_t>(AtomicKind::min)) {
    refuse("gives a Matmul an enAtomic of {}; it is 0 for none, 1 to add, 2 for max or 3 for min",
           number);
  }
  return static_cast<AtomicKind>(number);
}

template <typename T>
__aicore__ inline Target target_of(const AscendC::GlobalTensor<T>& c, uint8_t atomic,
                                   bool sequential) {
  return {operand(c), false, sequential, atomic_of(atomic)};
}
template <typename T>
__aicore__ inline Target target_of(const AscendC::LocalTensor<T>& c, uint8_t atomic,
                                   bool sequential) {
  return {operand(c), true, sequential, atomic_of(atomic)};
}

template <typename Chosen, typename = void>
inline constexpr bool kIsVendorsPolicy = false;
template <typename Chosen>
inline constexpr bool kIsVendorsPolicy<Chosen, std::void_t<typename Chosen::Itself>> =
    std::is_same_v<typename Chosen::Itself, Chosen>;

template <bool kServed, class A, class B, class C, class Bias, const auto& kSettings, class Calls,
          template <const auto&, typename...> class Chosen>
class Object {
  using Chose = Chosen<kSettings, Object, A, B, C, Bias>;
  static_assert(kIsVendorsPolicy<Chose>,
                "shmsim does not simulate Matmul policies of a program's own");

  using AT = typename A::T;
  using BT = typename B::T;
  using CT = typename C::T;
  using BiasT = typename Bias::T;
  template <typename T>
  using Global = AscendC::GlobalTensor<T>;
  template <typename T>
  using Local = AscendC::LocalTensor<T>;

  static constexpr MatmulConfig kConfig = AscendC::ToMatmulConfig(kSettings);
  static constexpr Role kRole = role_of(kServed, kConfig.enableMixDualMaster);

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using CallBack = Calls;

  static constexpr bool kWaitsForRequests = kServed && !kConfig.enableMixDualMaster;

  __aicore__ Object() {
    Job& job = session_.job();
    describe<A>(job.factors[kA], kA);
    describe<B>(job.factors[kB], kB);
    job.bias_type = element_type_of<BiasT>;
    job.c_type = element_type_of<CT>;
    job.c_format = C::format;
    job.c_layout = C::layout;
    job.policy = kIsScaled<A> ? Policy::scaled : Chose::kPolicy;
    job.loads_whole_steps = kConfig.doMultiDataLoad || kConfig.doSpecialMDL;
    job.allows_long_rows = kConfig.intrinsicsCheck;
    job.bias_has_batches = kConfig.isBiasBatch;
    job.yields_partial_sums = kConfig.isPartialOutput;
    job.splits_channels = kConfig.isEnableChannelSplit;
    job.applies_relu = kConfig.enableRelu;
    job.sets_unit_flags = kConfig.enUnitFlag;
    callbacks().install(job);
  }

  __aicore__ static Callbacks callbacks() {
    return {Calls::DataCopyOutPtr, Calls::CopyA1Ptr, Calls::CopyB1Ptr};
  }
  __aicore__ void enrol(uint32_t index) { session_.enrol(index); }

  // Matmul takes its buffers from the kernel's one TPipe.
  __aicore__ void Init(const TCubeTiling* tiling, AscendC::TPipe* = nullptr) {
    require_chip();
    constexpr auto kConstants = kSettings;
    Job& job = session_.job();
    job.tiling = {};
    if (tiling != nullptr) {
      job.tiling = *tiling;
    }
    impose(job.tiling, kConstants);
    job.c_columns = 0;
    batches_ = {job.tiling.BatchNum, job.tiling.BatchNum};
    if constexpr (A::layout == LayoutMode::NORMAL) {
      batches_ = {job.tiling.ALayoutInfoB, job.tiling.BLayoutInfoB};
    }
    session_.open(A::ibShare && B::ibShare && kServed);
  }

  // ---- Shapes ----

  __aicore__ void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  __aicore__ void SetOrgShape(int m, int n, int kOfA, int kOfB, int nOfC = 0) {
    Job& job = session_.job();
    job.tiling.M = m;
    job.tiling.N = n;
    job.tiling.Ka = kOfA;
    job.tiling.Kb = kOfB;
    job.c_columns = nOfC;
  }
  __aicore__ void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
  __aicore__ void SetTail(int m = -1, int n = -1, int k = -1) {
    TCubeTiling& tiling = session_.job().tiling;
    tiling.singleCoreM = m == -1 ? tiling.singleCoreM : m;
    tiling.singleCoreN = n == -1 ? tiling.singleCoreN : n;
    tiling.singleCoreK = k == -1 ? tiling.singleCoreK : k;
    session_.restart();
  }

  // ---- Inputs ----

  __aicore__ void SetTensorA(const Global<AT>& a, bool transposed = false) {
    set_values<A>(kA, operand(a), 0, transposed);
  }
  __aicore__ void SetTensorA(const Local<AT>& a, bool transposed = false) {
    set_values<A>(kA, operand(a), a.GetLength(), transposed);
  }
  __aicore__ void SetTensorA(AT value) { set_scalar(kA, value); }
  __aicore__ void SetTensorB(const Global<BT>& b, bool transposed = false) {
    set_values<B>(kB, operand(b), 0, transposed);
  }
  __aicore__ void SetTensorB(const Local<BT>& b, bool transposed = false) {
    set_values<B>(kB, operand(b), b.GetLength(), transposed);
  }
  __aicore__ void SetTensorB(BT value) { set_scalar(kB, value); }

  __aicore__ void SetTensorScaleA(const Global<fp8_e8m0_t>& scales, bool transposed = false) {
    set_scales(kStagedScalesA, operand(scales), 0, transposed);
  }
  __aicore__ void SetTensorScaleA(const Local<fp8_e8m0_t>& scales, bool transposed = false) {
    set_scales(kStagedScalesA, operand(scales), scales.GetLength(), transposed);
  }
  __aicore__ void SetTensorScaleB(const Global<fp8_e8m0_t>& scales, bool transposed = true) {
    set_scales(kStagedScalesB, operand(scales), 0, !transposed);
  }
  __aicore__ void SetTensorScaleB(const Local<fp8_e8m0_t>& scales, bool transposed = true) {
    set_scales(kStagedScalesB, operand(scales), scales.GetLength(), !transposed);
  }
  __aicore__ void SetSparseIndex(const Global<uint8_t>& indices) {
    static_assert(kIsSparse<B>, "SetSparseIndex needs a B of SparseMatmulType");
    session_.set_input(kStagedScalesB, operand(indices), 0, false);
  }

  __aicore__ void SetBias(const Global<BiasT>& bias) { set_bias(operand(bias), 0); }
  __aicore__ void SetBias(const Local<BiasT>& bias) { set_bias(operand(bias), bias.GetLength()); }
  __aicore__ void DisableBias() { session_.job().bias = {}; }
  __aicore__ void ClearBias() { DisableBias(); }

  __aicore__ void SetQuantScalar(uint64_t word) {
    Job& job = session_.job();
    job.has_scale = true;
    job.scale = word;
    job.column_scales = {};
  }
  template <template <typename> class Tensor>
  __aicore__ void SetQuantVector(const Tensor<uint64_t>& words) {
    if (in_ub(operand(words)) && kRole != Role::idle) {
      refuse("gives SetQuantVector a tensor in UB; it must be in GM or L1");
    }
    session_.job().column_scales = {operand(words), CubeFormat::ND, true};
  }

  template <typename... Arguments>
  __aicore__ void SetAntiQuantScalar(const Arguments&...) {
    static_assert(kSimulated<Arguments...>, "shmsim does not simulate Matmul's anti-quantisation");
  }
  template <typename... Arguments>
  __aicore__ void SetAntiQuantVector(const Arguments&... arguments) {
    SetAntiQuantScalar(arguments...);
  }

  // ---- Modes ----

  __aicore__ void SetHF32(bool enable = false, int32_t rounding = 0) {
    session_.set_hf32(enable, rounding == 1);
  }
  __aicore__ void SetSubBlockIdx(uint8_t index) { session_.set_sub_block(index); }
  __aicore__ uint8_t GetSubBlockIdx() const { return session_.sub_block(); }
  __aicore__ void SetUserDefInfo(uint64_t word) { session_.job().callback_tiling = word; }
  template <typename T>
  __aicore__ void SetSelfDefineData(T word) {
    static_assert(std::is_integral_v<T>, "shmsim does not simulate a record as callback data");
    session_.job().callback_data = word;
  }
  template <typename T>
  __aicore__ void SetWorkspace(const Global<T>& workspace) {
    session_.set_workspace(operand(workspace));
  }
  template <typename T>
  __aicore__ void SetWorkspace(const __gm__ T* workspace, int) {
    session_.set_workspace(at(AscendC::TPosition::GM, reinterpret_cast<intptr_t>(workspace)));
  }
  // The vendor's vector cores rearrange data in it. Here the cube core's copies do that.
  __aicore__ void SetLocalWorkspace(const Local<uint8_t>&) {}

  // ---- Products ----

  template <bool sync = true>
  __aicore__ bool Iterate(bool accumulate = false) {
    static_assert(!kServed || !kConfig.enableMixDualMaster,
                  "a Matmul with enableMixDualMaster has only IterateAll");
    if constexpr (!sync && kRole == Role::client) {
      return session_.iterate_ahead(accumulate, AscendC::PhyPosIsUB(C::pos));
    } else {
      return session_.iterate(accumulate);
    }
  }
  template <bool sync = true, typename T>
  __aicore__ bool Iterate(bool accumulate, const Local<T>& sums) {
    static_assert(!kServed && AscendC::PhyPosIsL0C(C::pos),
                  "Iterate into a tensor needs ASCENDC_CUBE_ONLY, and a C in TPosition::CO1");
    return session_.iterate_into(operand(sums), accumulate);
  }

  template <bool sync = true>
  __aicore__ void GetTensorC(const Global<CT>& c, uint8_t atomic = 0, bool sequential = false) {
    session_.take_tile();
    session_.get_tile(target_of(c, atomic, sequential), true);
  }
  template <bool sync = true>
  __aicore__ void GetTensorC(const Local<CT>& c, uint8_t atomic = 0, bool sequential = false) {
    session_.take_tile();
    session_.get_tile(target_of(c, atomic, sequential), sync);
  }
  template <bool sync = true>
  __aicore__ void GetTensorC(const Global<CT>& c, const Local<CT>& copy, uint8_t atomic = 0,
                             bool sequential = false) {
    session_.take_tile();
    session_.get_tile(target_of(copy, 0, sequential), sync, target_of(c, atomic, sequential));
  }
  __aicore__ MatrixOffset GetOffsetC() {
    const Tile& tile = session_.tile();
    const int32_t offset = placement_of(session_.job(), tile, {}).offset;
    return {offset, tile.row, tile.column, tile.m, tile.n};
  }

  // A call with `pretend` only keeps two vector cores in step, which these need not be.
  template <bool sync = true>
  __aicore__ void IterateAll(const Global<CT>& c, uint8_t atomic = 0, bool sequential = false,
                             bool willWait = false, bool pretend = false) {
    if (!pretend) {
      session_.run(target_of(c, atomic, sequential), sync);
    }
    note_wait(!sync && willWait);
  }
  template <bool sync = true>
  __aicore__ void IterateAll(const Local<CT>& c, uint8_t atomic = 0, bool sequential = false,
                             bool willWait = false) {
    session_.run(target_of(c, atomic, sequential), sync);
    note_wait(!sync && willWait);
  }

  __aicore__ void End() { session_.end(); }

 protected:
  __aicore__ void note_wait(bool will_come) {
    if (kRole == Role::client && will_come) {
      session_.expect_wait();
    }
  }

  Session<kRole> session_;
  Batches batches_;

 private:
  template <typename Type>
  __aicore__ static void describe(Factor& factor, Side side) {
    factor.values.format = Type::format;
    factor.values.by_depth = side == kB;
    factor.type = element_type_of<typename Type::T>;
    factor.layout = Type::layout;
    factor.stays_in_l1 = AscendC::PhyPosIsL1(Type::pos);
    factor.is_sparse = kIsSparse<Type>;
    if constexpr (kIsScaled<Type>) {
      factor.scales.format = Type::scaleFormat;
    }
  }

  template <typename Type>
  static constexpr bool is_readable() {
    constexpr CubeFormat kFormat = Type::format;
    return kFormat == CubeFormat::ND || kFormat == CubeFormat::NZ ||
           kFormat == CubeFormat::SCALAR ||
           (kFormat == CubeFormat::VECTOR && !AscendC::PhyPosIsL1(Type::pos)) ||
           (kFormat == CubeFormat::COLUMN_MAJOR && kArch == 3510);
  }

  __aicore__ static void require_chip() {
    if constexpr (g_coreType != AscendC::MIX || kArch == 2002) {
      static_assert(kArch != 2002 || kSimulated<A>, "shmsim does not simulate Matmul on dav-2002");
      static_assert(!kConfig.intraBlockPartSum && !kConfig.isCO1Shared &&
                        kConfig.decompMode == DecompressionMode::DECOMP_NONE,
                    "shmsim does not simulate intraBlockPartSum, isCO1Shared or decompMode");
      static_assert(is_readable<A>() && is_readable<B>(),
                    "Matmul has no such CubeFormat for A or B on this chip");
      static_assert(C::format == CubeFormat::ND || C::format == CubeFormat::NZ ||
                        C::format == CubeFormat::ND_ALIGN ||
                        (C::format == CubeFormat::COLUMN_MAJOR && kArch == 3510),
                    "Matmul has no such CubeFormat for C on this chip");
      static_assert(kIsScaled<A> == kIsScaled<B>, "either both A and B have scales, or neither");
      if constexpr (kIsScaled<A>) {
        SHMSIM_REQUIRE(MmadMxOfPair, AT, BT);
      } else if constexpr (kIsSparse<B>) {
        SHMSIM_REQUIRE(MmadWithSparseOfPair, AT, BT);
      } else {
        SHMSIM_REQUIRE(MmadOfPair, AT, BT);
      }
    }
  }

  template <typename Type>
  __aicore__ void set_values(Side side, Operand from, uint32_t bytes, bool transposed) {
    // The vendor forbids it for every type, but its own example does it with halves, on cards.
    if (transposed && !Type::isTrans && sizeof(typename Type::T) != 2 && kRole != Role::idle) {
      complain("transposes a matrix whose MatmulType has not been given ISTRANS = true");
    }
    Factor& factor = session_.job().factors[side];
    factor.is_scalar = false;
    factor.scalar = 0;
    factor.stays_in_l1 = in_l1(from);
    const bool by_depth =
        (side == kB) != (transposed != (Type::format == CubeFormat::COLUMN_MAJOR));
    session_.set_input(static_cast<Staged>(side), from, bytes, by_depth);
  }

  template <typename T>
  __aicore__ void set_scalar(Side side, T value) {
    static_assert(sizeof(T) >= 2, "a scalar factor of Matmul is a half or a float");
    Factor& factor = session_.job().factors[side];
    factor.is_scalar = true;
    factor.scalar = to_bits(value);
    factor.stays_in_l1 = false;
    session_.set_input(static_cast<Staged>(side), {}, 0, false);
  }

  __aicore__ void set_scales(Staged which, Operand from, uint32_t bytes, bool by_depth) {
    static_assert(kIsScaled<A>, "scales need an A and a B of MatmulTypeWithScale");
    session_.set_input(which, from, bytes, by_depth);
  }

  __aicore__ void set_bias(Operand from, uint32_t bytes) {
    if constexpr (kRole != Role::idle) {
      using Sum = typename AscendC::GetMmDstType<AT>::Type;
      constexpr bool kWidens =
          std::is_same_v<Sum, float> &&
          (std::is_same_v<BiasT, half> || (std::is_same_v<BiasT, bfloat16_t> && kArch == 3510));
      if (!kConfig.enableSetBias || session_.job().tiling.isBias == 0) {
        return complain(
            "calls SetBias on a Matmul whose isBias or enableSetBias is off, so the "
            "bias is left out");
      }
      if (!std::is_same_v<BiasT, Sum> && !kWidens) {
        refuse("gives a Matmul a bias whose type this chip cannot add to these products");
      }
      session_.set_input(kStagedBias, from, bytes, false);
    }
  }
};

}  // namespace shmsim::ascendc::matmul
