// This process's place among the PEs of one job: the memory that they share, and the means to wake
// each other. All access to a peer goes through the windows mapped here.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "device/job/board.h"
#include "device/memory/fabric.h"
#include "device/memory/window.h"
#include "device/os/sparse_memory.h"
#include "device/timing/links.h"

namespace shmsim {

// For host calls only.
class Membership final : public Fabric {
 public:
  // How much of the job's file, from offset 0, the machine needs. It depends on the settings, so
  // PEs that disagree on it cannot form a job.
  static std::uint64_t control_bytes(std::uint32_t members);

  // The file is zeroed. Throws std::system_error if it cannot be mapped.
  Membership(Device& device, PeId self, std::vector<Member> members, int file);
  ~Membership();  // Once nothing of this process uses the windows.

  // Every PE must give the same addresses, and a stride that is a multiple of 64 KiB. The window
  // lasts as long as the membership. Throws std::system_error, with EEXIST if they are taken.
  const Window& map(Window window, int file, std::uint64_t offset);

  Device& device() const { return device_; }
  Board& board() { return board_; }

  void tell_of_write(PeId watcher, Time time) override;
  // The machine answers to the board of that job, which may be this one. Returns whether all
  // members of this are in it.
  bool defer_to(Membership& home);

  std::atomic<bool> has_heard_of_ending = false;

 private:
  void stop_relay();

  Device& device_;
  std::vector<std::uint64_t> offsets_;  // Of the parts of the control area, and its end.
  SparseMemory control_;
  Board board_;
  Links links_;
  std::vector<const Window*> windows_;
  // The machine sleeps on one bell only, so a thread passes on the rings of any other.
  enum class Relay { off, on, stopping };
  std::atomic<Relay> relay_ = Relay::off;
};

}  // namespace shmsim
