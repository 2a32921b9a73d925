// TQue and TBuf: buffers that a TPipe hands out, with and without order between their users.
#pragma once

#include "shmsim/ascendc/queue_calls.h"

namespace shmsim::ascendc {

// The route that TQue<position> stands for.
constexpr Route route_to(AscendC::TPosition position) {
  using AscendC::TPosition;
  switch (position) {
    case TPosition::VECOUT:
    case TPosition::CO2:
      return {position, TPosition::GM};
    case TPosition::A2:
      return {TPosition::A1, position};
    case TPosition::B2:
      return {TPosition::B1, position};
    case TPosition::C2:
    case TPosition::C2PIPE2GM:
      return {TPosition::C1, position};
    case TPosition::CO1:
      return {position, TPosition::CO2};
    case TPosition::VECCALC:
      return {position, position};
    default:
      return {TPosition::GM, position};
  }
}

}  // namespace shmsim::ascendc

namespace AscendC {

// Apart from scmBlockGroup these are hints to the vendor's compiler, which change no result.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition from, TPosition to, int32_t depth, auto config = 0>
class TQueBind {
 public:
  static constexpr TPosition kPosition = shmsim::ascendc::home_of({from, to});

  __aicore__ TQueBind() {}

  template <typename T>
  __aicore__ LocalTensor<T> AllocTensor() {
    return shmsim::ascendc::tensor_in<T>(kPosition, shmsim::ascendc::allocate_buffer(id_));
  }
  template <typename T>
  __aicore__ void AllocTensor(LocalTensor<T>& tensor) {
    tensor = AllocTensor<T>();
  }
  template <typename T>
  __aicore__ void FreeTensor(const LocalTensor<T>& tensor) {
    FreeBuffer(tensor.GetBufferHandle());
  }
  __aicore__ void FreeBuffer(TBufHandle buffer) { shmsim::ascendc::free_buffer(id_, buffer); }

  template <typename T>
  __aicore__ bool EnQue(const LocalTensor<T>& tensor) {
    return EnQue<from, to>(tensor);
  }
  template <TPosition userFrom, TPosition userTo, typename T>
  __aicore__ bool EnQue(const LocalTensor<T>& tensor) {
    return shmsim::ascendc::enqueue_buffer(id_, tensor.GetBufferHandle(), {userFrom, userTo});
  }

  template <typename T>
  __aicore__ LocalTensor<T> DeQue() {
    return shmsim::ascendc::tensor_in<T>(kPosition, shmsim::ascendc::dequeue_buffer(id_, nullptr));
  }
  // The buffer remembers the route that EnQue was given.
  template <TPosition, TPosition, typename T>
  __aicore__ LocalTensor<T> DeQue() {
    return DeQue<T>();
  }
  template <typename T>
  __aicore__ void DeQue(LocalTensor<T>& tensor) {
    shmsim::ascendc::dequeue_buffer(id_, tensor.GetBufferHandle());
  }

  __aicore__ int32_t GetTensorCountInQue() const { return shmsim::ascendc::count_enqueued(id_); }
  __aicore__ bool HasTensorInQue() const { return GetTensorCountInQue() != 0; }
  __aicore__ bool VacantInQue() const { return GetTensorCountInQue() < depth; }
  __aicore__ bool HasIdleBuffer() const { return shmsim::ascendc::count_idle(id_) != 0; }
  __aicore__ void FreeAllEvent() { shmsim::ascendc::settle_queue(id_); }

  // Pools give a queue its buffers through these two.
  __aicore__ void InitStartBufHandle(TBufHandle, uint8_t count, uint32_t) {
    id_ = shmsim::ascendc::open_queue(id_, {from, to}, depth);
    if constexpr (to == TPosition::TSCM) {
      shmsim::ascendc::share_l1_buffers(is_shared_by_pair(config) ? count : 0);
    }
  }
  template <typename Pool>
  __aicore__ void InitBufHandle(Pool*, uint32_t, TBufHandle, uint32_t address, uint32_t bytes) {
    shmsim::ascendc::add_buffer(id_, {address, bytes});
  }

 private:
  static constexpr bool is_shared_by_pair(int64_t mask) { return (mask & 4) != 0; }
  static constexpr bool is_shared_by_pair(const TQueConfig* all) { return all->scmBlockGroup; }

  shmsim::ascendc::QueueId id_{};
};

template <TPosition position, int32_t depth, auto config = 0>
class TQue : public TQueBind<shmsim::ascendc::route_to(position).from,
                             shmsim::ascendc::route_to(position).to, depth, config> {
 public:
  __aicore__ TQue() {}
};

template <TPosition position, int32_t depth = 1, auto config = 0>
using TSCM = TQueBind<position, TPosition::TSCM, depth, config>;

template <TPosition position = TPosition::LCM>
class TBuf {
 public:
  static constexpr TPosition kPosition = position;

  __aicore__ TBuf() {}

  template <typename T>
  __aicore__ LocalTensor<T> Get() const {
    if (!placed_) {
      shmsim::ascendc::report_unplaced_buffer();
    }
    return shmsim::ascendc::tensor_in<T>(position, {region_, nullptr});
  }
  template <typename T>
  __aicore__ LocalTensor<T> Get(uint32_t count) const {
    return GetWithOffset<T>(count, 0);
  }
  template <typename T>
  __aicore__ LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset) const {
    LocalTensor<T> tensor = Get<T>();
    tensor.address_.bufferAddr += offset;
    tensor.SetSize(count);
    return tensor;
  }

  // A TBuf can stand in for a queue, and then orders nothing.
  template <typename T>
  __aicore__ LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <typename T>
  __aicore__ LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <typename T>
  __aicore__ void EnQue(const LocalTensor<T>&) const {}
  template <typename T>
  __aicore__ void FreeTensor(const LocalTensor<T>&) const {}

  __aicore__ void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) { placed_ = true; }
  template <typename Pool>
  __aicore__ void InitBufHandle(Pool*, uint32_t, TBufHandle, uint32_t address, uint32_t bytes) {
    region_ = {address, bytes};
  }

 private:
  shmsim::ascendc::Region region_;
  bool placed_ = false;
};

template <typename T>
__aicore__ inline void LocalTensor<T>::SetUserTag(TTagType tag) {
  shmsim::ascendc::set_tag(GetBufferHandle(), tag);
}

template <typename T>
__aicore__ inline TTagType LocalTensor<T>::GetUserTag() const {
  return shmsim::ascendc::tag_of(GetBufferHandle());
}

}  // namespace AscendC
