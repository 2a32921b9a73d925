// Accesses through plain pointers: sorts them into private memory, UB and GM.
#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "device/kernel/private_memory.h"
#include "shmsim/abi.h"
#include "shmsim/thread_abi.h"

namespace {

using shmsim::is_private;
using shmsim::abi::kUbWindow;

bool in_ub(const void* address) {
  return shmsim::abi::is_in_ub_window(reinterpret_cast<uintptr_t>(address));
}
uint64_t ub_offset(const void* address) { return reinterpret_cast<uintptr_t>(address) - kUbWindow; }

// The compiler counts a thread's accesses to UB only where the pointer's type says so.
void count_ub_access() {
  static shmsim::abi::ThreadStep step{.ub_accesses = 1};
  if (shmsim_core->thread_count[0] != 0 && step.runs++ == 0) {
    shmsim_note_step(&step);
  }
}

// Where the bytes are, unless the simulator must see the access.
void* direct_address(const void* address, uint64_t bytes) {
  if (!in_ub(address)) {
    return is_private(address) ? const_cast<void*>(address) : nullptr;
  }
  count_ub_access();
  const uint64_t offset = ub_offset(address);
  const uint64_t limit = shmsim_core->ub_direct_bytes;
  return offset < limit && bytes <= limit - offset ? shmsim_core->ub + offset : nullptr;
}

void read(void* into, const void* from, uint64_t bytes) {
  if (const void* direct = direct_address(from, bytes)) {
    std::memmove(into, direct, bytes);
  } else if (in_ub(from)) {
    shmsim_ub_load_bytes(into, ub_offset(from), bytes, 0);
  } else {
    shmsim_load_bytes(into, from, bytes, 0);
  }
}

void write(void* to, const void* from, uint64_t bytes) {
  if (void* direct = direct_address(to, bytes)) {
    std::memmove(direct, from, bytes);
  } else if (in_ub(to)) {
    shmsim_ub_store_bytes(ub_offset(to), from, bytes, 0);
  } else {
    shmsim_store_bytes(to, from, bytes, 0);
  }
}

void copy_through(std::byte* buffer, void* to, const void* from, uint64_t bytes) {
  read(buffer, from, bytes);
  write(to, buffer, bytes);
}

}  // namespace

uint64_t shmsim_generic_load(const void* address, uint32_t bytes) {
  if (const void* direct = direct_address(address, bytes)) {
    uint64_t value = 0;
    std::memcpy(&value, direct, bytes);
    return value;
  }
  return in_ub(address) ? shmsim_ub_load(ub_offset(address), bytes, 0, 0)
                        : shmsim_load(address, bytes, 0);
}

void shmsim_generic_store(void* address, uint64_t value, uint32_t bytes) {
  if (void* direct = direct_address(address, bytes)) {
    std::memcpy(direct, &value, bytes);
  } else if (in_ub(address)) {
    shmsim_ub_store(ub_offset(address), value, bytes, 0, 0);
  } else {
    shmsim_store(address, value, bytes, 0);
  }
}

void shmsim_generic_copy(void* to, const void* from, uint64_t bytes) {
  if (bytes == 0) {
    return;
  }
  if (!in_ub(to) && is_private(to)) {
    read(to, from, bytes);
  } else if (!in_ub(from) && is_private(from)) {
    write(to, from, bytes);
  } else if (std::array<std::byte, 64> small; bytes <= small.size()) {
    copy_through(small.data(), to, from, bytes);
  } else {
    copy_through(std::vector<std::byte>(bytes).data(), to, from, bytes);
  }
}

void shmsim_generic_fill(void* to, uint32_t value, uint64_t bytes) {
  std::array<unsigned char, 512> piece;
  piece.fill(static_cast<unsigned char>(value));
  for (uint64_t done = 0; done < bytes; done += piece.size()) {
    write(static_cast<char*>(to) + done, piece.data(), std::min(piece.size(), bytes - done));
  }
}
