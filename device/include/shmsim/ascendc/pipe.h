// The allocators of a core's buffers: TPipe, TBufPool and LocalMemAllocator.
#pragma once

#include "shmsim/ascendc/queue.h"
#include "shmsim/ascendc/traits.h"

namespace shmsim::ascendc {

// The part of a TBufPool that counts its bytes. Programs may build pools of their own on it.
struct PoolSpace {
  Region region;
  uint32_t next = 0;
  uint8_t buffers = 0;
};

// What TPipe and TBufPool share. `Owner::Take(position, bytes)` finds the room.
template <typename Owner>
class Allocator {
 public:
  template <typename Queue>
  __aicore__ bool InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
    queue.InitStartBufHandle(nullptr, count, bytes);
    for (uint32_t index = 0; index < count; ++index) {
      const Region region = take(Queue::kPosition, bytes);
      queue.InitBufHandle(this, index, nullptr, region.start, region.bytes);
    }
    return true;
  }
  template <AscendC::TPosition position>
  __aicore__ bool InitBuffer(AscendC::TBuf<position>& buffer, uint32_t bytes) {
    return InitBuffer(buffer, 1, bytes);
  }
  // Each place is a start and a length.
  template <typename Queue, typename Start, typename Bytes, typename... Places>
  __aicore__ bool InitBuffer(Queue& queue, const std::tuple<Start, Bytes>& first,
                             const Places&... rest) {
    queue.InitStartBufHandle(nullptr, 1 + sizeof...(rest), 0);
    queue.InitBufHandle(this, 0, nullptr, std::get<0>(first), std::get<1>(first));
    (queue.InitBufHandle(this, 0, nullptr, std::get<0>(rest), std::get<1>(rest)), ...);
    return true;
  }

  template <typename Pool>
  __aicore__ bool InitBufPool(Pool& pool, uint32_t bytes) {
    const Region region = take(Pool::poolPos, bytes);
    pool.shmsimSpace = {region, region.start};
    return true;
  }
  template <typename Pool, typename Shared>
  __aicore__ bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared) {
    const Region region = shared.shmsimSpace.region;
    check_fits_pool(region, {region.start, whole_blocks(bytes)});
    pool.shmsimSpace = {region, region.start};
    return true;
  }

 private:
  __aicore__ Region take(AscendC::TPosition position, uint32_t bytes) {
    return static_cast<Owner*>(this)->Take(position, whole_blocks(bytes));
  }
};

}  // namespace shmsim::ascendc

#define EXTERN_IMPL_BUFPOOL(Pool, position, bufferLimit)                        \
 public:                                                                        \
  static constexpr ::AscendC::TPosition poolPos = position;                     \
  __aicore__ void Init() { shmsimSpace = {}; }                                  \
  __aicore__ void Reset() {                                                     \
    ::shmsim::ascendc::settle_region(poolPos, shmsimSpace.region);              \
    shmsimSpace = {shmsimSpace.region, shmsimSpace.region.start};               \
  }                                                                             \
  __aicore__ ::AscendC::TBufHandle GetBufHandle(uint8_t) { return nullptr; }    \
  __aicore__ void SetCurAddr(uint32_t address) { shmsimSpace.next = address; }  \
  __aicore__ uint32_t GetCurAddr() const { return shmsimSpace.next; }           \
  __aicore__ void SetCurBufSize(uint8_t count) { shmsimSpace.buffers = count; } \
  __aicore__ uint8_t GetCurBufSize() const { return shmsimSpace.buffers; }      \
  ::shmsim::ascendc::PoolSpace shmsimSpace

namespace AscendC {

template <TPosition position, uint32_t bufferLimit = 4>
class TBufPool : public shmsim::ascendc::Allocator<TBufPool<position, bufferLimit>> {
  EXTERN_IMPL_BUFPOOL(TBufPool, position, bufferLimit);

  __aicore__ TBufPool() {}

 private:
  friend class shmsim::ascendc::Allocator<TBufPool>;

  __aicore__ shmsim::ascendc::Region Take(TPosition, uint32_t bytes) {
    const shmsim::ascendc::Region region = {shmsimSpace.next, bytes};
    shmsim::ascendc::check_fits_pool(shmsimSpace.region, region);
    shmsimSpace.next = region.end();
    return region;
  }
};

class TPipe : public shmsim::ascendc::Allocator<TPipe> {
 public:
  __aicore__ TPipe() { Init(); }
  __aicore__ ~TPipe() { Destroy(); }

  __aicore__ void Init() {
    DestroyWithoutPipeAll();
    id_ = shmsim::ascendc::open_pipe(this);
  }
  __aicore__ void Reset() { shmsim::ascendc::reset_pipe(id_); }
  __aicore__ void Destroy() { Close(true); }
  __aicore__ void DestroyWithoutPipeAll() { Close(false); }

  template <HardEvent event>
  __aicore__ TEventID AllocEventID() {
    return shmsim::ascendc::free_event(id_, event, true);
  }
  template <HardEvent event>
  __aicore__ void ReleaseEventID(TEventID id) {
    shmsim::ascendc::release_event(id_, event, id);
  }
  template <HardEvent event>
  __aicore__ TEventID FetchEventID() {
    return FetchEventID(event);
  }
  __aicore__ TEventID FetchEventID(HardEvent event) {
    return shmsim::ascendc::free_event(id_, event, false);
  }
  __aicore__ MutexID AllocMutexID() { return AscendC::AllocMutexID(); }
  __aicore__ void ReleaseMutexID(MutexID id) { AscendC::ReleaseMutexID(id); }

  template <typename... Arguments>
  __aicore__ void InitSpmBuffer(const Arguments&...) {
    static_assert(shmsim::ascendc::kSimulated<Arguments...>,
                  "shmsim does not simulate SPM buffers");
  }

 private:
  friend class shmsim::ascendc::Allocator<TPipe>;

  __aicore__ shmsim::ascendc::Region Take(TPosition position, uint32_t bytes) {
    return shmsim::ascendc::take_region(id_, position, bytes);
  }
  __aicore__ void Close(bool drain) {
    if (id_ != shmsim::ascendc::PipeId{}) {
      shmsim::ascendc::close_pipe(id_, drain);
    }
  }

  shmsim::ascendc::PipeId id_{};
};

// All that the current TPipe has not handed out.
template <typename T, TPosition position>
__aicore__ inline bool PopStackBuffer(LocalTensor<T>& tensor) {
  tensor =
      shmsim::ascendc::tensor_in<T>(position, {shmsim::ascendc::untaken_region(position), nullptr});
  return tensor.GetLength() != 0;
}

template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
 public:
  __aicore__ LocalMemAllocator() : next_(shmsim::ascendc::first_free_address(memory)) {}

  __aicore__ uint32_t GetCurAddr() const { return next_; }

  template <TPosition position, typename T>
  __aicore__ LocalTensor<T> Alloc(uint32_t count) {
    const LocalTensor<T> tensor(position, next_, count);
    shmsim::ascendc::check_fits_memory(memory, {next_, tensor.GetLength()});
    next_ += shmsim::ascendc::whole_blocks(tensor.GetLength());
    return tensor;
  }
  template <TPosition position, typename T, uint32_t count>
  __aicore__ LocalTensor<T> Alloc() {
    return Alloc<position, T>(count);
  }
  template <typename T>
  __aicore__ LocalTensor<T> Alloc(uint32_t count) {
    constexpr TPosition kPositions[] = {TPosition::GM, TPosition::VECCALC,  TPosition::A1,
                                        TPosition::A2, TPosition::B2,       TPosition::CO1,
                                        TPosition::C2, TPosition::C2PIPE2GM};
    return Alloc<kPositions[static_cast<int>(memory)], T>(count);
  }
  template <typename T, uint32_t count>
  __aicore__ LocalTensor<T> Alloc() {
    return Alloc<T>(count);
  }

 private:
  uint32_t next_;
};

}  // namespace AscendC

__aicore__ inline AscendC::TPipe* GetTPipePtr() {
  return static_cast<AscendC::TPipe*>(shmsim::ascendc::current_pipe());
}

namespace AscendC {
using ::GetTPipePtr;
}
