// This process's place among the PEs of one job: the memory that they share, and the means to wake
// each other. All access to a peer goes through the windows mapped here.
#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "device/islands/replica.h"
#include "device/job/board.h"
#include "device/memory/fabric.h"
#include "device/memory/window.h"
#include "device/os/sparse_memory.h"
#include "device/timing/links.h"

namespace shmsim {

// For host calls only.
class Membership final : public Fabric {
 public:
  // Where the parts of the machine's control area lie in the job's file. The board is at its start.
  struct Layout {
    // The observers' part depends on the settings, so PEs that disagree on those cannot form a job.
    static Layout without_observers(std::uint32_t members);
    static Layout of(std::uint32_t members);

    std::uint64_t banks;
    std::uint64_t links;
    std::vector<std::uint64_t> observers;  // And the end of the last.
  };

  struct Host {
    std::string name;
    PeId first_pe;
  };
  struct Roll {
    PeId self;
    std::vector<Member> members;
    std::vector<Host> hosts;  // By island.
    std::uint64_t identity;
    std::shared_ptr<Channel> channel;
  };

  // The file is zeroed. Throws std::system_error if it cannot be mapped.
  Membership(Device& device, Roll roll, int file);
  ~Membership();  // Once nothing of this process uses the windows.

  // Every PE must give the same addresses, and a stride that is a multiple of 64 KiB. The window
  // lasts as long as the membership. Throws std::system_error, with EEXIST if they are taken.
  const Window& map(Window window, int file, std::uint64_t offset);

  Device& device() const { return device_; }
  Board& board() { return board_; }
  const Host& host(IslandId island) const { return hosts_[raw(island)]; }
  ClaimInJob findings_at_root();  // Null on the root itself.

  void tell_of_write(PeId watcher, Time time) override;
  // The machine answers to the board of that job, which may be this one. Returns whether all
  // members of this are in it.
  bool defer_to(Membership& home);

  std::atomic<bool> has_heard_of_ending = false;

 private:
  void open_channel();
  void close_channel();
  void stop_relay();

  Device& device_;
  std::vector<Host> hosts_;
  Layout layout_;
  SparseMemory control_;
  Board board_;
  Links links_;
  std::list<Replica> replicas_;
  std::vector<const Window*> windows_;
  // The machine sleeps on one bell only, so a thread passes on the rings of any other.
  enum class Relay { off, on, stopping };
  std::atomic<Relay> relay_ = Relay::off;
};

}  // namespace shmsim
