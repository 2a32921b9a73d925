// The host's puts, gets and signals. Each is the kernels' call of the same name, made by a kernel
// of the library's own.
#include <fmt/core.h>

#include <cstring>

#include "device/core/perform.h"
#include "host/data_plane/shmem_host_so.h"
#include "runtime/aclshmem/host/host_call.h"
#include "runtime/aclshmem/instance/log.h"

namespace shmsim::shmem {
namespace {

using Start = void (*)(const Transfer&);

Transfer transfer_of(Direction direction, void* to, void* from, const Shape& shape, int pe) {
  return {direction, {raw(gm_address(to))}, {raw(gm_address(from))}, shape, pe};
}

void check(const Host& host, const Transfer& transfer) {
  const bool puts = transfer.direction == Direction::put;
  const Shape& shape = transfer.shape;
  if (shape.length != 0) {
    require_device_pointer(host,
                           to_pointer(GmAddress{(puts ? transfer.from : transfer.to).address}),
                           puts ? "source" : "destination");
  }
  if (shape.length > UINT32_MAX / shape.element_bytes) {
    fail(FindingKind::unsupported, host.call.site,
         fmt::format("{} calls {} for 4 GiB or more, of which the cards keep only the low 32 bits",
                     describe(host.agent), host.call.name),
         {{{}, "split the transfer"}});
  }
}

void queue(const HostCall& call, Start start, const Transfer& transfer,
           aclrtStream stream = nullptr) {
  tell_instance(call, [&](Host& host, Instance& instance) {
    check(host, transfer);
    run_on_core(host, instance, stream, [=] { start(transfer); });
  });
}

void queue_with_signal(const HostCall& call, const Transfer& put, void* signal, std::int32_t value,
                       int operation) {
  tell_instance(call, [&](Host& host, Instance& instance) {
    check(host, put);
    run_on_core(host, instance, nullptr, [=] {
      put_with_signal(put, static_cast<std::int32_t*>(signal), value, operation);
    });
  });
}

void queue_value(const HostCall& call, void* to, const void* value, std::uint32_t bytes, int pe) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, value, bytes);
  tell_instance(call, [&](Host& host, Instance& instance) {
    run_on_core(host, instance, nullptr, [=] { put_value(to, bits, bytes, pe); });
  });
}

// At once, like aclrtMemcpy, and so not after what the library's stream still has to do.
void read_value(const HostCall& call, void* value, void* from, std::uint32_t bytes, int pe) {
  tell_instance(call, [&](Host& host, Instance& instance) {
    check_context(host);
    const auto peer = static_cast<PeId>(pe);
    const Heap* heap = instance.heap_holding(gm_address(from));
    const auto refused = [&](FindingKind kind, const std::string& why) {
      fail(kind, call.site, fmt::format("{} calls {} {}", describe(host.agent), call.name, why));
    };
    if (raw(peer) >= instance.pes()) {
      refused(FindingKind::bad_pe,
              fmt::format("for PE {}, but the job's PEs are 0 to {}", pe, instance.pes() - 1));
    } else if (heap == nullptr) {
      refused(FindingKind::not_symmetric, "with a source that is not in the symmetric heap");
    } else if (!instance.on_this_server(peer)) {
      refused(FindingKind::unsupported, fmt::format("for PE {}, which is on another server", pe));
    }
    const GmRange word{heap->on(peer, gm_address(from)), bytes};
    Operation operation(call.name, Pipe::scalar);
    operation.site = call.site;
    perform(host.agent, instance.device(), operation.reads(word),
            [&](Port& port) { port.read(value, word.start, bytes); });
  });
}

int configure(const HostCall& call, Engine engine, Staging staging, std::uint32_t least_bytes = 0) {
  if (staging.bytes < least_bytes) {
    return refuse(ACLSHMEM_INVALID_VALUE, fmt::format("{}: the buffer needs {} bytes, not {}",
                                                      call.name, least_bytes, staging.bytes));
  }
  return ask_instance(call, ACLSHMEM_NOT_INITED, [&](Host&, Instance& instance) {
    instance.published().configure_from_host(engine, staging);
    Instances::all().make_current(instance.id());
    return ACLSHMEM_SUCCESS;
  });
}

}  // namespace
}  // namespace shmsim::shmem

using namespace shmsim;
using namespace shmsim::shmem;

#define COPY(function, start, direction, bytes, T, Count)                   \
  void aclshmem_##function(T* dst, T* src, Count count, int pe) {           \
    queue(SHMSIM_HOST_CALL, start,                                          \
          transfer_of(Direction::direction, dst, src, {bytes, count}, pe)); \
  }
#define COPIES(name, direction, bytes, T, Count)            \
  COPY(name, complete_transfer, direction, bytes, T, Count) \
  COPY(name##_nbi, start_transfer, direction, bytes, T, Count)
#define STRIDED(name, direction, bytes, T)                                                       \
  void aclshmem_##name(T* dst, T* src, ptrdiff_t dst_stride, ptrdiff_t src_stride, size_t count, \
                       int pe) {                                                                 \
    queue(SHMSIM_HOST_CALL, start_element_transfer,                                              \
          transfer_of(Direction::direction, dst, src,                                            \
                      {bytes, 1, true, count, dst_stride, src_stride}, pe));                     \
  }
#define SIGNAL(function, bytes, T, Signal)                                                         \
  void function(T* dst, T* src, size_t count, Signal* sig_addr, int32_t signal, int sig_op,        \
                int pe) {                                                                          \
    queue_with_signal(SHMSIM_HOST_CALL, transfer_of(Direction::put, dst, src, {bytes, count}, pe), \
                      sig_addr, signal, sig_op);                                                   \
  }
#define SIGNALS(function, bytes, T, Signal) \
  SIGNAL(function, bytes, T, Signal)        \
  SIGNAL(function##_nbi, bytes, T, Signal)

#define SHMSIM_TYPED_RMA(name, T)                                 \
  COPIES(name##_put, put, sizeof(T), T, size_t)                   \
  COPIES(name##_get, get, sizeof(T), T, size_t)                   \
  STRIDED(name##_iput, put, sizeof(T), T)                         \
  STRIDED(name##_iget, get, sizeof(T), T)                         \
  SIGNALS(aclshmem_##name##_put_signal, sizeof(T), T, uint8_t)    \
  void aclshmem_##name##_p(T* dst, T value, int pe) {             \
    queue_value(SHMSIM_HOST_CALL, dst, &value, sizeof value, pe); \
  }                                                               \
  T aclshmem_##name##_g(T* src, int pe) {                         \
    T value{};                                                    \
    read_value(SHMSIM_HOST_CALL, &value, src, sizeof value, pe);  \
    return value;                                                 \
  }
#define SIZED(bits)                                \
  COPIES(put##bits, put, bits / 8, void, uint32_t) \
  COPIES(get##bits, get, bits / 8, void, uint32_t) \
  STRIDED(iput##bits, put, bits / 8, void)         \
  STRIDED(iget##bits, get, bits / 8, void)         \
  SIGNALS(aclshmem_put##bits##_signal, bits / 8, void, int32_t)

ACLSHMEM_TYPE_FUNC(SHMSIM_TYPED_RMA)
ACLSHMEM_SIZE_FUNC(SIZED)
COPIES(putmem, put, 1, void, size_t)
COPIES(getmem, get, 1, void, size_t)
SIGNALS(aclshmemx_putmem_signal, 1, void, void)

void aclshmemx_putmem_on_stream(void* dst, void* src, size_t bytes, int pe, aclrtStream stream) {
  queue(SHMSIM_HOST_CALL, complete_transfer, transfer_of(Direction::put, dst, src, {1, bytes}, pe),
        stream);
}

void aclshmemx_getmem_on_stream(void* dst, void* src, size_t bytes, int pe, aclrtStream stream) {
  queue(SHMSIM_HOST_CALL, complete_transfer, transfer_of(Direction::get, dst, src, {1, bytes}, pe),
        stream);
}

void aclshmemx_signal_op_on_stream(int32_t* sig_addr, int32_t signal, int sig_op, int pe,
                                   aclrtStream stream) {
  tell_instance(SHMSIM_HOST_CALL, [&](Host& host, Instance& instance) {
    run_on_core(host, instance, stream, [=] { send_signal(sig_addr, signal, sig_op, pe); });
  });
}

void aclshmemx_quiet_on_stream(aclrtStream stream) {
  tell_instance(SHMSIM_HOST_CALL, [&](Host& host, Instance& instance) {
    run_on_core(host, instance, stream, [] { quiet(); });
  });
}

int aclshmemx_set_mte_config(uint64_t offset, uint32_t ub_size, uint32_t sync_id) {
  return configure(SHMSIM_HOST_CALL, Engine::mte, {offset, ub_size, sync_id});
}

int aclshmemx_set_sdma_config(uint64_t offset, uint32_t ub_size, uint32_t sync_id) {
  return configure(SHMSIM_HOST_CALL, Engine::sdma, {offset, ub_size, sync_id});
}

int aclshmemx_set_rdma_config(uint64_t offset, uint32_t ub_size, uint32_t sync_id) {
  return configure(SHMSIM_HOST_CALL, Engine::rdma, {offset, ub_size, sync_id},
                   ACLSHMEM_RDMA_MTE_STAGING_UB_SIZE);
}

int aclshmemx_set_udma_config(uint64_t offset, uint32_t ub_size, uint32_t sync_id) {
  return configure(SHMSIM_HOST_CALL, Engine::udma, {offset, ub_size, sync_id},
                   ACLSHMEM_UDMA_MTE_STAGING_UB_SIZE);
}
