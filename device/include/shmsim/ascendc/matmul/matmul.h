// The Matmul classes, and the macro that registers their objects.
#pragma once

#include "shmsim/ascendc/matmul/object.h"
#include "shmsim/ascendc/tiling.h"

#define SHMSIM_MATMUL_PARAMETERS                                            \
  class A, class B, class C, class Bias = C, const auto& MM_CFG = CFG_NORM, \
                                   class Calls = MatmulCallBackFunc<>,      \
                                   MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)

namespace AscendC {

template <class A, class B, class C, class Bias, const auto& settings>
struct MatmulApiConfig {
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  static constexpr MatmulConfig Config = ToMatmulConfig(settings);
};

// The cube core that makes a call carries it out. On a vector core it does nothing.
template <SHMSIM_MATMUL_PARAMETERS>
class MatmulImpl
    : public shmsim::ascendc::matmul::Object<false, A, B, C, Bias, MM_CFG, Calls, MATMUL_POLICY> {
 public:
  __aicore__ MatmulImpl() {}

  __aicore__ void SetBatchNum(int32_t ofA, int32_t ofB) { this->batches_ = {ofA, ofB}; }

  template <template <typename> class Tensor>
  __aicore__ void IterateBatch(const Tensor<typename C::T>& c, bool accumulate, uint8_t atomic,
                               bool sequential, uint32_t stepA = 0, uint32_t stepB = 0,
                               uint32_t = 0) {
    this->session_.run_batches(shmsim::ascendc::matmul::target_of(c, atomic, sequential),
                               {this->batches_.a, this->batches_.b, 1, stepA, stepB}, accumulate,
                               true);
  }
};

// A vector core makes the calls, and its cube core carries them out.
template <SHMSIM_MATMUL_PARAMETERS>
class MatmulClient
    : public shmsim::ascendc::matmul::Object<true, A, B, C, Bias, MM_CFG, Calls, MATMUL_POLICY> {
  using Base = shmsim::ascendc::matmul::Object<true, A, B, C, Bias, MM_CFG, Calls, MATMUL_POLICY>;
  using CT = typename C::T;

 public:
  __aicore__ MatmulClient() {}

  using Base::GetTensorC;
  template <bool sync = true>
  __aicore__ GlobalTensor<CT> GetTensorC(uint8_t = 0, bool = false) {
    this->session_.take_tile();
    return tensor_at(this->session_.kept_tile());
  }
  __aicore__ void AsyncGetTensorC(const LocalTensor<CT>& c) { this->template GetTensorC<false>(c); }
  __aicore__ void WaitGetTensorC() { shmsim::ascendc::matmul::order(PIPE_MTE2, PIPE_V); }
  __aicore__ void WaitIterateAll() { this->session_.wait(); }
  __aicore__ void WaitIterateBatch() { this->session_.wait(); }

  template <bool sync = true, bool willWait = false, template <typename> class Tensor>
  __aicore__ void IterateBatch(const Tensor<CT>& c, int32_t ofA, int32_t ofB, bool sequential,
                               uint32_t stepA = 0, uint32_t stepB = 0, uint32_t = 0,
                               bool accumulate = false, uint8_t atomic = 0) {
    this->session_.run_batches(shmsim::ascendc::matmul::target_of(c, atomic, sequential),
                               {ofA, ofB, 1, stepA, stepB}, accumulate, sync);
    this->note_wait(!sync && willWait);
  }
  template <bool sync = true, bool willWait = false>
  __aicore__ void IterateNBatch(int32_t loops, int32_t ofA, int32_t ofB, bool sequential,
                                uint32_t stepA = 0, uint32_t stepB = 0, uint32_t = 0) {
    this->session_.run_batches_to_workspace({ofA, ofB, loops, stepA, stepB}, sequential, sync);
    this->note_wait(!sync && willWait);
  }

  // IterateNBatch has been given the same numbers.
  template <bool sync = true>
  __aicore__ GlobalTensor<CT> GetBatchTensorC(uint32_t, uint32_t, bool = false) {
    return tensor_at(this->session_.take_batch());
  }
  template <bool sync = true>
  __aicore__ void GetBatchTensorC(const LocalTensor<CT>& c, uint32_t, uint32_t, bool = false) {
    this->session_.get_batch(shmsim::ascendc::operand(c));
  }
  template <bool sync = true, typename... Arguments>
  __aicore__ auto GetBatchC(const Arguments&... arguments) {
    return GetBatchTensorC<sync>(arguments...);
  }

 private:
  __aicore__ static GlobalTensor<CT> tensor_at(shmsim::ascendc::Operand place) {
    GlobalTensor<CT> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ CT*>(place.address));
    return tensor;
  }
};

}  // namespace AscendC

namespace shmsim::ascendc::matmul {

// The arguments of REGIST_MATMUL_OBJ: objects, each with its tiling. A lone one may have none.
template <typename First, typename... Rest>
__aicore__ inline void enrol(Callbacks* callbacks, uint32_t index, First& object,
                             const TCubeTiling* tiling = nullptr, Rest&&... rest) {
  static_assert(sizeof...(rest) <= 2 * (kMostObjects - 1), "a kernel has at most 4 Matmul objects");
  callbacks[index] = First::callbacks();
  object.enrol(index);
  object.Init(tiling);
  if constexpr (sizeof...(rest) != 0) {
    enrol(callbacks, index + 1, rest...);
  }
}

template <typename... Objects>
__aicore__ inline void register_alone(AscendC::TPipe*, const __gm__ void*, Objects&&... objects) {
  Callbacks callbacks[kMostObjects];
  enrol(callbacks, 0, objects...);
}

// While it lives, a vector core may send requests. A cube core has served them all once it is made,
// unless it is to run the same calls as they do.
class Registration {
 public:
  template <typename First, typename... Rest>
  __aicore__ Registration(AscendC::TPipe*, const __gm__ void*, First& object, Rest&&... rest) {
    Callbacks callbacks[kMostObjects];
    enrol(callbacks, 0, object, rest...);
    if ASCEND_IS_AIV {
      begin_requests();
    }
    if ASCEND_IS_AIC {
      begin_serving();
      if constexpr (First::kWaitsForRequests) {
        serve(callbacks);
        has_served_ = true;
      }
    }
  }
  Registration(const Registration&) = delete;
  __aicore__ ~Registration() {
    if ASCEND_IS_AIV {
      end_requests();
    }
  }

  __aicore__ bool has_served() const { return has_served_; }

 private:
  bool has_served_ = false;
};

}  // namespace shmsim::ascendc::matmul
