// Allocating and freeing symmetric blocks.
#include <fmt/core.h>

#include <bit>
#include <system_error>

#include "device/core/device.h"
#include "device/core/perform.h"
#include "device/memory/allocation.h"
#include "device/os/process.h"
#include "host/data_plane/shmem_host_rma.h"
#include "host/mem/shmem_host_heap.h"
#include "runtime/aclshmem/host/collective.h"
#include "runtime/aclshmem/host/host_call.h"
#include "runtime/aclshmem/instance/log.h"

namespace shmsim::shmem {
namespace {

struct Request {
  std::uint64_t bytes;
  aclshmem_mem_type_t side;
  std::uint64_t alignment = Allocator::kGranule;
  bool cleared = false;
};

Request cleared(std::size_t count, std::size_t size, aclshmem_mem_type_t side) {
  std::uint64_t bytes = 0;
  return {__builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes, side, Allocator::kGranule,
          true};
}

Heap* heap_on(Instance& instance, aclshmem_mem_type_t side) {
  return side == HOST_SIDE ? instance.host_heap() : &instance.device_heap();
}

// Pages that nobody has touched read as zeros, and go on costing no memory.
void clear(Host& host, Instance& instance, GmRange block) {
  static constexpr std::byte kZeros[64 * kKiB]{};
  Operation operation(host.call.name, Pipe::scalar);
  operation.site = host.call.site;
  perform(host.agent, instance.device(), operation.writes(block), [&](Port& port) {
    for (std::uint64_t at = 0; at < block.bytes; at += sizeof kZeros) {
      const auto written = instance.job().next_written(block.start + at);
      if (!written || (at = *written - block.start) >= block.bytes) {
        break;
      }
      port.write(block.start + at, kZeros, std::min(sizeof kZeros, block.bytes - at));
    }
  });
}

std::optional<HeapOffset> place(const Host& host, Instance& instance, const Request& request) {
  const auto refused = [&](const std::string& why) {
    refuse(ACLSHMEM_MALLOC_FAILED,
           fmt::format("{} returns null on PE {}: {}", host.call.name, raw(*this_pe()), why));
    return std::nullopt;
  };
  if (request.bytes == 0) {
    return std::nullopt;
  }
  if (!std::has_single_bit(request.alignment) || request.alignment > kGiB) {
    return refused(
        fmt::format("the alignment {} is no power of two up to 1 GiB", request.alignment));
  }
  try {
    Heap& heap = request.side == HOST_SIDE ? instance.open_host_heap() : instance.device_heap();
    if (const auto offset = heap.allocator().allocate(request.bytes, request.alignment)) {
      return offset;
    }
  } catch (const std::system_error& error) {
    return refused(error.what());
  }
  return refused(fmt::format("the heap has no gap of {} bytes; local_mem_size is {}", request.bytes,
                             instance.heap_bytes() - ACLSHMEM_EXTRA_SIZE));
}

// The block exists, and is cleared, on every PE before any of them returns.
void* allocate(const HostCall& call, const Request& request) {
  return ask_instance<void*>(call, nullptr, [&](Host& host, Instance& instance) -> void* {
    Errand errand{
        Errand::Kind::allocate, request.side == HOST_SIDE, {}, request.bytes, Errand::kNowhere};
    const auto offset = place(host, instance, request);
    if (!offset) {
      agree_with_peers(host, instance, errand);
      return nullptr;
    }
    Heap& heap = *heap_on(instance, request.side);
    const GmRange block{heap.address(*offset), request.bytes};
    announce_allocation(host.agent, {block, round_up(block.bytes, Allocator::kGranule),
                                     AllocationKind::symmetric, call});
    if (request.cleared) {
      check_context(host);
      clear(host, instance, block);
    }
    errand.offset = raw(*offset);
    if (agree_with_peers(host, instance, errand)) {
      return to_pointer(block.start);
    }
    announce_free(host.agent, block.start, call);
    heap.allocator().release(*offset);
    return nullptr;
  });
}

void report_wrong_free(const Host& host, Instance& instance, GmAddress address) {
  const Allocation* block = allocation_at(address);
  const Heap* heap = instance.heap_holding(address);
  std::string what = "a pointer that is not from this instance's heap";
  if (heap && !block) {
    what = "a pointer that has been freed already, or was never allocated";
  } else if (heap && address != block->range.start) {
    what = fmt::format("a pointer {} bytes into a block", address - block->range.start);
  } else if (heap) {
    what = "a block of the other side's heap";
  }
  std::vector<Note> notes;
  if (block) {
    notes.push_back(
        {block->call.site.locate(), fmt::format("{} made the block", block->call.name)});
  }
  report(FindingKind::api_misuse, Gravity::fault, host.call.site,
         fmt::format("PE {} calls {} with {}", raw(*this_pe()), host.call.name, what), notes);
}

// The block goes only once every PE's host has given it up.
void release(const HostCall& call, void* pointer, aclshmem_mem_type_t side) {
  if (pointer == nullptr || !require_instance(call, Gravity::fault)) {
    return;
  }
  tell_instance(call, [&](Host& host, Instance& instance) {
    const GmAddress address = gm_address(pointer);
    Heap* heap = heap_on(instance, side);
    const bool is_block = heap && heap->allocator().blocks().contains(heap->offset(address));
    if (!is_block) {
      report_wrong_free(host, instance, address);
    }
    agree_with_peers(host, instance,
                     {Errand::Kind::free,
                      side == HOST_SIDE,
                      {},
                      0,
                      is_block ? raw(heap->offset(address)) : Errand::kNowhere});
    if (is_block) {
      announce_free(host.agent, address, call);
      heap->allocator().release(heap->offset(address));
    }
  });
}

}  // namespace
}  // namespace shmsim::shmem

using namespace shmsim;
using namespace shmsim::shmem;

void* aclshmem_malloc(size_t size) { return allocate(SHMSIM_HOST_CALL, {size, DEVICE_SIDE}); }

void* aclshmem_calloc(size_t count, size_t size) {
  return allocate(SHMSIM_HOST_CALL, cleared(count, size, DEVICE_SIDE));
}

void* aclshmem_align(size_t alignment, size_t size) {
  return allocate(SHMSIM_HOST_CALL, {size, DEVICE_SIDE, alignment});
}

void aclshmem_free(void* block) { release(SHMSIM_HOST_CALL, block, DEVICE_SIDE); }

void* aclshmemx_malloc(size_t size, aclshmem_mem_type_t side) {
  return allocate(SHMSIM_HOST_CALL, {size, side});
}

void* aclshmemx_calloc(size_t count, size_t size, aclshmem_mem_type_t side) {
  return allocate(SHMSIM_HOST_CALL, cleared(count, size, side));
}

void* aclshmemx_align(size_t alignment, size_t size, aclshmem_mem_type_t side) {
  return allocate(SHMSIM_HOST_CALL, {size, side, alignment});
}

void aclshmemx_free(void* block, aclshmem_mem_type_t side) {
  release(SHMSIM_HOST_CALL, block, side);
}

void* aclshmemx_get_heap_base(aclshmem_mem_type_t side) {
  return ask_instance<void*>(SHMSIM_HOST_CALL, nullptr, [&](Host&, Instance& instance) {
    const Heap* heap = heap_on(instance, side);
    return heap ? to_pointer(heap->own().start) : nullptr;
  });
}

void* aclshmem_ptr(void* symmetric, int pe) {
  return ask_instance<void*>(SHMSIM_HOST_CALL, nullptr, [&](Host&, Instance& instance) -> void* {
    const auto peer = static_cast<PeId>(pe);
    const Heap* heap = instance.heap_holding(gm_address(symmetric));
    if (heap == nullptr || raw(peer) >= instance.pes() || !instance.on_this_server(peer)) {
      return nullptr;
    }
    return to_pointer(heap->on(peer, gm_address(symmetric)));
  });
}
