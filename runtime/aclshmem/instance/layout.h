// Where an instance's windows lie, in the job's file and in the address space of all its PEs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/base/units.h"
#include "device/job/fabric.h"

namespace shmsim::shmem {

class Layout {
 public:
  Layout(std::uint32_t members, std::uint64_t heap_bytes);

  std::uint32_t members() const { return members_; }
  std::uint64_t heap_bytes() const { return heap_bytes_; }
  std::uint64_t file_bytes() const;
  GmRange addresses() const;

  // Moves the windows to the lowest addresses that are free in every PE. Each PE gives what
  // `describe_taken` makes of its other instances' addresses. Returns false if there is no room.
  bool place(std::span<const std::string> taken_by_each);
  static std::string describe_taken(std::span<const GmRange> taken);

  Fabric::WindowRequest meeting_hall() const;
  Fabric::WindowRequest heap(bool in_host_memory) const;

 private:
  std::uint64_t hall_bytes() const;
  std::uint64_t heap_span() const;

  std::uint32_t members_;
  std::uint64_t heap_bytes_;
  std::uint64_t heap_stride_;
  GmAddress base_{};
};

}  // namespace shmsim::shmem
