#include "backend/blocks.h"

#include <c10/util/FunctionRef.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "backend/devices.h"
#include "backend/postponed.h"

namespace shmsim::pytorch {
namespace {

using framework::Memory;
using Releases = std::vector<framework::Release>;

// As in the vendor's allocator.
constexpr std::size_t kGranuleBytes = 512;
constexpr std::size_t kSpareBytes = 32;
constexpr std::size_t kLargestSmallBytes = 1 << 20;
// Else blocks would pile up behind requests that only grow.
constexpr int kMostRequestsOutlived = 16;

std::size_t padded(std::size_t bytes) {
  return (bytes + kSpareBytes + kGranuleBytes - 1) / kGranuleBytes * kGranuleBytes;
}

bool could_serve(const Block& block, Memory kind, std::size_t bytes) {
  const auto is_small = [](std::size_t size) { return padded(size) <= kLargestSmallBytes; };
  return block.kind == kind && padded(bytes) <= padded(block.bytes) &&
         is_small(bytes) == is_small(block.bytes);
}

// Never destroyed, and no call of ACL is made under its lock.
struct Books {
  struct Idle {
    std::unique_ptr<Block> block;
    int requests_outlived = 0;
  };

  static Books& only() {
    static Books& books = *new Books;
    return books;
  }

  // Nothing during a capture, as the graph would free it at each replay.
  Releases take_idle(c10::function_ref<bool(Idle&)> is_due) {
    const std::lock_guard lock(mutex);
    Releases releases;
    for (Idle& each : idle) {
      if (capture.expired() && is_due(each)) {
        releases.push_back(std::exchange(each.block, nullptr)->release);
      }
    }
    std::erase_if(idle, [](const Idle& each) { return !each.block; });
    return releases;
  }

  void count(Block& block, bool is_new) {
    if (block.kind == Memory::pinned) {
      if (is_new) {
        pinned[block.release.block] = &block;
      } else {
        pinned.erase(block.release.block);
      }
      return;
    }
    const auto change = [&](c10::CachingAllocator::StatArray& stat, std::size_t amount) {
      is_new ? stat.front().increase(amount) : stat.front().decrease(amount);
    };
    auto& of_device = statistics[block.device];
    change(of_device.allocation, 1);
    change(of_device.requested_bytes, block.bytes);
    change(of_device.allocated_bytes, padded(block.bytes));
    change(of_device.reserved_bytes, padded(block.bytes));
  }

  Block* pinned_at(const void* data) {
    auto after = pinned.upper_bound(data);
    Block* block = after != pinned.begin() ? std::prev(after)->second : nullptr;
    return block && data < static_cast<char*>(block->release.block) + block->bytes ? block
                                                                                   : nullptr;
  }

  std::mutex mutex;
  std::vector<Idle> idle;
  std::map<const void*, Block*> pinned;
  std::map<c10::DeviceIndex, c10::CachingDeviceAllocator::DeviceStats> statistics;
  std::weak_ptr<GraphMemory> capture;
};

void retire(void* context) {
  std::unique_ptr<Block> block(static_cast<Block*>(context));
  const std::shared_ptr<GraphMemory> graph = block->graph.lock();
  note_freed(block->release.block);
  Books& books = Books::only();
  const std::lock_guard lock(books.mutex);
  books.count(*block, false);
  if (graph) {
    graph->kept.push_back(std::move(block));
  } else {
    books.idle.push_back({std::move(block)});
  }
}

void release_any(const Releases& releases) {
  if (!releases.empty()) {
    NPU_CHECK_ERROR(framework::release(releases));
  }
}

void release_all_idle() {
  release_any(Books::only().take_idle([](Books::Idle&) { return true; }));
}

c10::DataPtr allocate_block(Memory kind, std::size_t bytes) {
  const c10::Device place = kind == Memory::pinned ? c10::Device(c10::kCPU) : npu(chosen_device());
  if (bytes == 0) {
    return {nullptr, place};
  }
  aclrtStream stream = c10_npu::getCurrentNPUStream();
  Books& books = Books::only();
  release_any(books.take_idle([&](Books::Idle& idle) {
    return idle.block->release.streams.front() == stream &&
           (could_serve(*idle.block, kind, bytes) ||
            ++idle.requests_outlived > kMostRequestsOutlived);
  }));
  void* start = nullptr;
  const auto has_room = [&] {
    return framework::allocate(&start, kind, bytes, padded(bytes)) == ACL_SUCCESS;
  };
  if (!has_room()) {
    release_all_idle();
    c10_npu::npuSynchronizeDevice();
    TORCH_CHECK_WITH(OutOfMemoryError, has_room(), "NPU out of memory: ", aclGetRecentErrMsg());
  }
  const std::lock_guard lock(books.mutex);
  auto* block = new Block{{start, {stream}}, kind, bytes, chosen_device(), books.capture};
  books.count(*block, true);
  return {start, block, retire, place};
}

void add_stream(Block* block, aclrtStream stream) {
  if (block != nullptr && std::ranges::count(block->release.streams, stream) == 0) {
    block->release.streams.push_back(stream);
  }
}

struct DeviceAllocator final : c10::DeviceAllocator {
  using Statistics = c10::CachingDeviceAllocator::DeviceStats;

  c10::DataPtr allocate(std::size_t bytes) override {
    return allocate_block(Memory::device, bytes);
  }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    NPU_CHECK_ERROR(aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE,
                                     c10_npu::getCurrentNPUStream()));
  }
  bool initialized() override { return true; }
  void emptyCache(c10::MempoolId_t) override { release_all_idle(); }
  void recordStream(const c10::DataPtr& data, c10::Stream stream) override {
    record_use(data, c10_npu::NPUStream(stream));
  }
  std::pair<std::size_t, std::size_t> getMemoryInfo(c10::DeviceIndex device) override {
    const c10_npu::NPUGuard guard(device);
    c10_npu::current_device();
    std::pair<std::size_t, std::size_t> free_and_total;
    NPU_CHECK_ERROR(aclrtGetMemInfo(ACL_HBM_MEM, &free_and_total.first, &free_and_total.second));
    return free_and_total;
  }

  Statistics getDeviceStats(c10::DeviceIndex device) override {
    const std::lock_guard lock(Books::only().mutex);
    return Books::only().statistics[device];
  }
  void resetAccumulatedStats(c10::DeviceIndex device) override {
    reset(device, &c10::CachingAllocator::Stat::reset_accumulated);
  }
  void resetPeakStats(c10::DeviceIndex device) override {
    reset(device, &c10::CachingAllocator::Stat::reset_peak);
  }
  static void reset(c10::DeviceIndex device, void (c10::CachingAllocator::Stat::*how)()) {
    const std::lock_guard lock(Books::only().mutex);
    Statistics& all = Books::only().statistics[device];
    for (auto* stat :
         {&all.allocation, &all.requested_bytes, &all.allocated_bytes, &all.reserved_bytes}) {
      (stat->front().*how)();
    }
  }
};

struct PinnedAllocator final : at::HostAllocator {
  c10::DataPtr allocate(std::size_t bytes) override {
    return allocate_block(Memory::pinned, bytes);
  }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }
  bool record_event(void* data, void*, c10::Stream stream) override {
    record_use_of_pinned(data, c10_npu::NPUStream(stream));
    return is_pinned(data);
  }
  void empty_cache() override { release_all_idle(); }

  at::HostStats get_stats() override { lack_statistics(); }
  void reset_accumulated_stats() override { lack_statistics(); }
  void reset_peak_stats() override { lack_statistics(); }
  [[noreturn]] static void lack_statistics() {
    TORCH_CHECK_NOT_IMPLEMENTED(false, "shmsim keeps no statistics of pinned memory");
  }
};

[[maybe_unused]] const bool kAllocatorsAreSet = [] {
  c10::SetAllocator(c10::kPrivateUse1, new DeviceAllocator);
  at::setHostAllocator(c10::kPrivateUse1, new PinnedAllocator);
  return true;
}();

}  // namespace

Block* block_of(const c10::DataPtr& data) { return data.cast_context<Block>(retire); }

bool is_pinned(const void* data) {
  const std::lock_guard lock(Books::only().mutex);
  return Books::only().pinned_at(data) != nullptr;
}

void record_use(const c10::DataPtr& data, c10_npu::NPUStream stream) {
  aclrtStream handle = stream;
  const std::lock_guard lock(Books::only().mutex);
  add_stream(block_of(data), handle);
}

void record_use_of_pinned(const void* data, c10_npu::NPUStream stream) {
  aclrtStream handle = stream;
  const std::lock_guard lock(Books::only().mutex);
  add_stream(Books::only().pinned_at(data), handle);
}

std::shared_ptr<GraphMemory> GraphMemory::begin_capture() {
  auto memory = std::make_shared<GraphMemory>();
  const std::lock_guard lock(Books::only().mutex);
  Books::only().capture = memory;
  return memory;
}

void GraphMemory::end_capture() {
  const std::lock_guard lock(Books::only().mutex);
  Books::only().capture.reset();
}

GraphMemory::~GraphMemory() {
  const std::lock_guard lock(Books::only().mutex);
  for (std::unique_ptr<Block>& block : kept) {
    Books::only().idle.push_back({std::move(block)});
  }
}

}  // namespace shmsim::pytorch
