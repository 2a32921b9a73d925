// Copies, fills and L2 maintenance, by the host at once or by a stream in its turn. As on the
// cards, the addresses decide a copy's direction; only some calls look at the kind that is named.
#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

#include "device/acl/graph.h"
#include "device/acl/memory.h"
#include "device/acl/services.h"
#include "device/acl/stream.h"
#include "device/core/perform.h"
#include "device/findings/finding.h"

namespace shmsim::acl {
namespace {

constexpr std::uint64_t kFillChunkBytes = 64 * kKiB;
constexpr std::uint64_t kMostRowBytes = 5'000'000;
constexpr std::uint64_t kMostRows = 5 * kMiB;

struct Transfer {
  Operation operation;
  std::function<void(Port&)> effect;

  bool empty() const { return operation.accesses().empty(); }
};

// Host memory that ACL does not know: never pinned, or pinned and freed since.
bool is_pageable(GmAddress address) {
  return window_at(address) == nullptr && allocation_at(address) == nullptr;
}

Transfer new_transfer(const Host& host, WorkKind kind = WorkKind::transfer) {
  Transfer transfer{Operation(host.call.name, Pipe::mte2, {kind}), [](Port&) {}};
  transfer.operation.site = host.call.site;
  return transfer;
}

void require_addressable(const Extent& extent, const char* role) {
  require(extent.start != 0, ACL_ERROR_INVALID_PARAM, "the {} is null", role);
  require(!is_reserved(GmAddress{extent.start}), ACL_ERROR_RT_PARAM_INVALID,
          "the {} is reserved, but no memory is mapped there", role);
  require(!was_freed_by_reset(GmAddress{extent.start}), ACL_ERROR_RT_PARAM_INVALID,
          "the {} is in no live block; a device's memory is freed when it is reset", role);
  const Window* window = window_at(GmAddress{extent.start});
  const std::uint64_t limit = window ? raw(window->range.end()) : ~std::uint64_t{0} >> 1;
  require(extent.start < extent.end() && extent.end() <= limit, ACL_ERROR_RT_PARAM_INVALID,
          "the {} runs past the end of memory", role);
}

void require_room(std::uint64_t room, std::uint64_t bytes) {
  require(bytes <= room, ACL_ERROR_RT_PARAM_INVALID,
          "{} bytes do not fit in a destination said to hold {}", bytes, room);
}

void require_connected(const Extent& to, const Extent& from) {
  const Window* target = window_at(GmAddress{to.start});
  const Window* source = window_at(GmAddress{from.start});
  if (target && source && !target->fabric && !source->fabric) {
    require(target->device->reaches(*source->device), ACL_ERROR_RT_PARAM_INVALID,
            "a copy from device {} to device {} needs aclrtDeviceEnablePeerAccess first",
            raw(source->device->id()), raw(target->device->id()));
  }
}

// The two extents have the same rows.
Transfer copy_of(const Host& host, const Extent& to, const Extent& from) {
  Transfer transfer = new_transfer(host);
  if (to.bytes() == 0) {
    return transfer;
  }
  require_addressable(to, "destination");
  require_addressable(from, "source");
  require_connected(to, from);
  transfer.operation.reads(Space::gm, from).writes(Space::gm, to);
  transfer.effect = [to, from](Port& port) {
    for (std::int64_t row = 0; row < to.rows; ++row) {
      port.copy(GmAddress{to.start + static_cast<std::uint64_t>(row * to.row_stride)},
                GmAddress{from.start + static_cast<std::uint64_t>(row * from.row_stride)},
                to.row_bytes);
    }
  };
  return transfer;
}

Extent bytes_at(const void* address, std::uint64_t bytes) {
  return Extent::contiguous(raw(unaliased(gm_address(address))), bytes);
}

Transfer flat_copy(const Host& host, void* to, size_t room, const void* from, size_t bytes) {
  require_room(room, bytes);
  return copy_of(host, bytes_at(to, bytes), bytes_at(from, bytes));
}

Extent rows_at(const void* address, size_t pitch, size_t width, size_t height) {
  require(width <= pitch, ACL_ERROR_INVALID_PARAM, "the width {} is more than the pitch {}", width,
          pitch);
  constexpr size_t kLargest = std::numeric_limits<std::int32_t>::max();
  require(height <= kLargest && pitch <= kLargest, ACL_ERROR_INVALID_PARAM,
          "the height {} or the pitch {} is too large", height, pitch);
  return Extent::strided(raw(unaliased(gm_address(address))), width,
                         static_cast<std::uint32_t>(height), static_cast<std::int64_t>(pitch));
}

// Programs clear gigabytes of which they use little, so whole pages go back to the system.
constexpr std::uint64_t kLeastDiscardedBytes = 64 * kMiB;

void clear_by_discarding(Port& port, Device& device, GmRange range) {
  constexpr std::uint64_t kLargestPageBytes = 64 * kKiB;
  device.discard(range);
  port.update(range, [&](std::byte* piece, std::uint64_t offset, std::uint64_t bytes) {
    if (offset < kLargestPageBytes || offset + bytes > range.bytes - kLargestPageBytes) {
      std::fill_n(piece, bytes, std::byte{});
    }
  });
}

Transfer fill_of(const Host& host, void* to, size_t room, std::uint32_t word, std::uint64_t bytes) {
  Transfer transfer = new_transfer(host);
  require_room(room, bytes);
  if (bytes == 0) {
    return transfer;
  }
  require_addressable(bytes_at(to, bytes), "destination");
  const GmRange range{unaliased(gm_address(to)), bytes};
  transfer.operation.writes(range);
  transfer.effect = [range, word](Port& port) {
    const Window* window = window_at(range.start);
    if (word == 0 && range.bytes >= kLeastDiscardedBytes && window != nullptr &&
        window->fabric == nullptr) {
      return clear_by_discarding(port, *window->device, range);
    }
    const std::vector chunk(ceil_div(std::min(range.bytes, kFillChunkBytes), sizeof word), word);
    for (std::uint64_t done = 0; done < range.bytes; done += kFillChunkBytes) {
      port.write(range.start + done, chunk.data(), std::min(range.bytes - done, kFillChunkBytes));
    }
  };
  return transfer;
}

Transfer byte_fill(const Host& host, void* to, size_t room, std::int32_t byte, size_t bytes) {
  return fill_of(host, to, room, static_cast<std::uint8_t>(byte) * 0x01010101U, bytes);
}

Transfer word_fill(const Host& host, void* to, size_t room, std::uint32_t word, size_t words) {
  require(words <= room / sizeof word, ACL_ERROR_INVALID_PARAM, "{} words do not fit in {} bytes",
          words, room);
  require(words == 0 || !is_pageable(unaliased(gm_address(to))), ACL_ERROR_INVALID_PARAM,
          "the destination is from neither aclrtMalloc nor aclrtMallocHost");
  return fill_of(host, to, room, word, words * sizeof word);
}

void run_now(Host& host, Transfer transfer) {
  Device* charged = &current_context(host)->device;
  require_allowed_beside_captures(host);
  for (const Access& access : transfer.operation.accesses()) {
    if (Device* device = device_at(GmAddress{access.extent.start})) {
      charged = device;
      break;
    }
  }
  if (!transfer.empty()) {
    perform(host.agent, *charged, transfer.operation, transfer.effect);
  }
}

bool touches_pageable_memory(const Transfer& transfer) {
  return std::ranges::any_of(transfer.operation.accesses(), [](const Access& access) {
    return is_pageable(GmAddress{access.extent.start});
  });
}

// A stream stages pageable memory only on a side that the kind calls the host's.
void require_fitting_kind(const Transfer& copy, aclrtMemcpyKind kind) {
  require(static_cast<unsigned>(kind) <= ACL_MEMCPY_INTER_DEVICE_TO_DEVICE, ACL_ERROR_INVALID_PARAM,
          "there is no kind of copy {}", static_cast<int>(kind));
  const bool from_host =
      kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE;
  for (const Access& access : copy.operation.accesses()) {
    const bool is_source = access.mode == AccessMode::read;
    const bool may_be_host =
        kind == ACL_MEMCPY_DEFAULT || (is_source ? from_host : kind == ACL_MEMCPY_DEVICE_TO_HOST);
    require(may_be_host || !is_pageable(GmAddress{access.extent.start}), ACL_ERROR_RT_PARAM_INVALID,
            "the {} is pageable host memory, but the kind of copy says that it is on the device",
            is_source ? "source" : "destination");
  }
}

bool crosses_to_or_from_host(aclrtMemcpyKind kind) {
  return kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_HOST;
}

// With pageable memory the call returns only when the stream has done the work.
void run_on_stream(Host& host, aclrtStream handle, Transfer transfer) {
  const std::shared_ptr<Stream> stream = stream_for_work(host, handle);
  if (transfer.empty()) {
    return;
  }
  const bool pageable = touches_pageable_memory(transfer);
  if (pageable) {
    require_allowed_beside_captures(host);
  }
  const auto run = [pageable, transfer = std::move(transfer)](Agent& agent) {
    Operation operation = transfer.operation;
    if (!pageable && touches_pageable_memory(transfer)) {
      fail(FindingKind::use_after_free, operation.site,
           fmt::format("the pinned memory of this {} was freed before {} got to it", operation.name,
                       describe(agent)),
           {{{}, "missing step: synchronise the stream before aclrtFreeHost"}});
    }
    perform(agent, *agent.device(), operation, transfer.effect);
  };
  stream->submit(host, {host.call.name, host.call.site, run});
  if (pageable && stream->capture() == nullptr) {
    stream->wait(host);
  }
}

void copy_on_stream(Host& host, aclrtStream stream, Transfer copy, aclrtMemcpyKind kind) {
  require_fitting_kind(copy, kind);
  run_on_stream(host, stream, std::move(copy));
}

}  // namespace

extern "C" {

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { run_now(host, flat_copy(host, to, room, from, bytes)); });
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(kind != ACL_MEMCPY_HOST_TO_HOST, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "a stream cannot copy from the host to the host");
    copy_on_stream(host, stream, flat_copy(host, to, room, from, bytes), kind);
  });
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(crosses_to_or_from_host(kind), ACL_ERROR_INVALID_PARAM,
            "the kind of copy must be HOST_TO_DEVICE or DEVICE_TO_HOST");
    run_now(host, copy_of(host, rows_at(to, to_pitch, width, height),
                          rows_at(from, from_pitch, width, height)));
  });
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                            size_t width, size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(crosses_to_or_from_host(kind) ||
                (kind == ACL_MEMCPY_DEVICE_TO_DEVICE && chip().arch != abi::Arch::dav_2002),
            ACL_ERROR_INVALID_PARAM, "an {} has no 2D copy of kind {}", chip().soc_name,
            static_cast<int>(kind));
    require(width <= kMostRowBytes && height <= kMostRows, ACL_ERROR_INVALID_PARAM,
            "a stream copies at most {} rows of {} bytes", kMostRows, kMostRowBytes);
    copy_on_stream(host, stream,
                   copy_of(host, rows_at(to, to_pitch, width, height),
                           rows_at(from, from_pitch, width, height)),
                   kind);
  });
}

aclError aclrtMemset(void* to, size_t room, int32_t byte, size_t bytes) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { run_now(host, byte_fill(host, to, room, byte, bytes)); });
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t byte, size_t bytes, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    run_on_stream(host, stream, byte_fill(host, to, room, byte, bytes));
  });
}

aclError aclrtMemsetD32(void* to, size_t room, uint32_t word, size_t words) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { run_now(host, word_fill(host, to, room, word, words)); });
}

aclError aclrtMemsetD32Async(void* to, size_t room, uint32_t word, size_t words,
                             aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    Transfer fill = word_fill(host, to, room, word, words);
    if (device_at(gm_address(to)) != nullptr) {
      run_on_stream(host, stream, std::move(fill));
    } else {
      run_now(host, std::move(fill));  // The runtime fills host memory itself, at once.
    }
  });
}

aclError aclrtCmoAsync(void* address, size_t bytes, aclrtCmoType type, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(address != nullptr && bytes != 0, ACL_ERROR_INVALID_PARAM, "the range is empty");
    require(type == ACL_RT_CMO_TYPE_PREFETCH, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "a stream can only prefetch");
    require(device_at(gm_address(address)) == &stream_named(host, stream)->device(),
            ACL_ERROR_RT_PARAM_INVALID, "the range is not in the memory of the stream's device");
    const Extent extent = bytes_at(address, bytes);
    require_addressable(extent, "range");
    Transfer transfer = new_transfer(host, WorkKind::prefetch);
    transfer.operation.touch(Space::gm, AccessMode::read, extent, true);
    run_on_stream(host, stream, std::move(transfer));
  });
}

}  // extern "C"
}  // namespace shmsim::acl
