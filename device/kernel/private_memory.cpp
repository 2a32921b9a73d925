#include "device/kernel/private_memory.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "device/core/core.h"

namespace shmsim {
namespace {

struct BlockLocal {
  const void* initial_value;
  std::vector<std::byte> storage;
  void* address;
};

// How many blocks have any, so that the common access need not look.
std::size_t blocks_with_private_memory = 0;

struct PrivateMemory {
  PrivateMemory() { ++blocks_with_private_memory; }
  PrivateMemory(const PrivateMemory&) = delete;
  PrivateMemory& operator=(const PrivateMemory&) = delete;
  ~PrivateMemory() { --blocks_with_private_memory; }

  std::vector<BlockLocal> locals;
};

PrivateMemory& private_memory() { return Core::current().state<PrivateMemory>(); }

bool lies_in(const void* address, std::uintptr_t start, std::uint64_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) - start < bytes;
}

}  // namespace

bool is_private(const void* address) {
  if (lies_in(address, shmsim_core->stack_low, shmsim_core->stack_bytes)) {
    return true;
  }
  return blocks_with_private_memory != 0 &&
         std::ranges::any_of(private_memory().locals, [&](const BlockLocal& local) {
           return lies_in(address, reinterpret_cast<std::uintptr_t>(local.storage.data()),
                          local.storage.size());
         });
}

}  // namespace shmsim

void* shmsim_block_local(const void* initial_value, uint64_t bytes, uint64_t alignment) {
  std::vector<shmsim::BlockLocal>& locals = shmsim::private_memory().locals;
  for (const shmsim::BlockLocal& local : locals) {
    if (local.initial_value == initial_value) {
      return local.address;
    }
  }
  std::size_t room = bytes + alignment;
  std::vector<std::byte> storage(room);
  void* address = storage.data();
  std::memcpy(std::align(alignment, bytes, address, room), initial_value, bytes);
  locals.push_back({initial_value, std::move(storage), address});
  return address;
}

uint64_t shmsim_hash_bytes(uint64_t seed, const void* bytes, uint64_t count) {
  constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  return seed * kOddMultiplier +
         std::hash<std::string_view>()({static_cast<const char*>(bytes), count});
}

uint64_t shmsim_hash_private_memory(uint64_t seed) {
  if (shmsim::blocks_with_private_memory != 0) {
    for (const shmsim::BlockLocal& local : shmsim::private_memory().locals) {
      seed = shmsim_hash_bytes(seed, local.storage.data(), local.storage.size());
    }
  }
  return seed;
}
