// This process's place among the PEs of one job: the memory that they share, and the means to wake
// each other. All access to a peer goes through the windows mapped here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "device/base/units.h"
#include "device/memory/window.h"

namespace shmsim {

class Board;
struct Bank;

class Fabric {
 public:
  static constexpr std::uint32_t kMaxMembers = 4096;

  // How much of the job's file, from offset 0, the machine needs. It depends on the settings, so
  // PEs that disagree on it cannot form a job.
  static std::uint64_t control_bytes(std::uint32_t members);

  // In a host call. The file is zeroed, and may be closed once its windows are mapped. Throws
  // std::system_error if it cannot be mapped.
  Fabric(Device& device, PeId self, std::uint32_t members, int file);
  Fabric(const Fabric&) = delete;
  Fabric& operator=(const Fabric&) = delete;
  ~Fabric();  // In a host call, once nothing of this process uses the windows.

  struct WindowRequest {
    GmAddress base;  // Every PE must give the same.
    std::uint64_t file_offset;
    std::uint64_t stride;  // A multiple of 64 KiB.
    bool in_host_memory = false;
  };
  // Throws std::system_error, with EEXIST if the addresses are taken.
  const Window& map(int file, const WindowRequest& request);
  void unmap(const Window& window);

  PeId self() const { return self_; }
  std::uint32_t members() const { return members_; }
  Device& device() const { return device_; }

  // A peer's process has ended without leaving the job. If it exited with status 0, the others go
  // on, and a wait for it becomes a deadlock that names it. Otherwise this process soon stops too.
  // Any thread may call this while the fabric lives.
  void peer_ended(PeId peer);

  // Ends every PE of the job with this status.
  [[noreturn]] void end_job(int status);

  // For the machine itself.
  Board& board() const;
  Bank& bank(PeId owner) const;

 private:
  struct Parts;

  Device& device_;
  PeId self_;
  std::uint32_t members_;
  std::unique_ptr<Parts> parts_;
};

// This process's number in the first job that it joined and is still in, or in the last one left.
std::optional<PeId> this_pe();

}  // namespace shmsim
