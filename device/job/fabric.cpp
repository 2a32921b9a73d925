#include "device/job/fabric.h"

#include <fmt/core.h>

#include <thread>

#include "device/core/device.h"
#include "device/host/machine.h"
#include "device/job/hang.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kAreaAlignment = 64 * kKiB;
// When all PEs end at about one time, none should be blamed for being first.
constexpr auto kGraceAfterPeerDeath = 400ms;

// The control area: the board, the banks, the links, then each observer's part.
struct Layout {
  explicit Layout(std::uint32_t members) {
    take(Board::bytes_for(members));
    banks = take(members * sizeof(Bank));
    links = take(DeviceTiming::link_state_bytes(members));
    for (const auto& observer : observers()) {
      observer_parts.push_back(take(observer->shared_bytes(members)));
    }
  }

  struct Part {
    std::uint64_t offset;
    std::uint64_t bytes;

    std::span<std::byte> in(const SparseMemory& area) const {
      return {area.data() + offset, bytes};
    }
  };

  Part take(std::uint64_t bytes) {
    return {std::exchange(total, round_up(total + bytes, kAreaAlignment)), bytes};
  }

  std::uint64_t total = 0;
  Part banks;
  Part links;
  std::vector<Part> observer_parts;
};

// The machine sleeps on one bell only, so a thread passes on the rings of another job's.
class Relay {
 public:
  explicit Relay(Board& board) : board_(board) {
    start_library_thread("shmsim-relay", [this] {
      for (std::uint32_t rings = board_.rings(); !stopping_; rings = board_.rings()) {
        machine().coordinator.wake_for_write();
        while (!stopping_ && !board_.sleep(rings, 1h)) {
        }
      }
      stopped_ = true;
    });
  }
  ~Relay() {
    stopping_ = true;
    board_.ring(board_.self());
    yield_until([&] { return stopped_.load(); });
  }

 private:
  Board& board_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> stopped_ = false;
};

}  // namespace

struct Fabric::Parts {
  Parts(PeId self, std::uint32_t members, int file)
      : layout(members),
        control(SparseMemory::of_file("the job's control area", layout.total, file, 0)),
        board(control.data(), self, members),
        banks(reinterpret_cast<Bank*>(layout.banks.in(control).data())) {}

  Layout layout;
  SparseMemory control;
  Board board;
  Bank* banks;
  std::vector<const Window*> windows;
  std::optional<Relay> relay;
  std::shared_ptr<std::atomic<bool>> joined = std::make_shared<std::atomic<bool>>(true);
};

std::uint64_t Fabric::control_bytes(std::uint32_t members) {
  if (on_machine_thread()) {
    return Layout(members).total;
  }
  return on_machine({"aclshmemx_init_attr", {}}, [&](Host&) { return Layout(members).total; });
}

Fabric::Fabric(Device& device, PeId self, std::uint32_t members, int file)
    : device_(device),
      self_(self),
      members_(members),
      parts_(std::make_unique<Parts>(self, members, file)) {
  Machine& here = machine();
  if (here.coordinator.join(parts_->board)) {
    here.pe = self;
    here.chaos.become(self);
    device_.timing().join(self, members, parts_->layout.links.in(parts_->control));
  } else {
    parts_->relay.emplace(parts_->board);
  }
  for (std::size_t i = 0; i < here.observers.size(); ++i) {
    here.observers[i]->on_join(*this, parts_->layout.observer_parts[i].in(parts_->control));
  }
}

Fabric::~Fabric() {
  *parts_->joined = false;
  while (!parts_->windows.empty()) {
    unmap(*parts_->windows.back());
  }
  for (const auto& observer : observers()) {
    observer->on_leave(*this);
  }
  if (!parts_->relay) {
    device_.timing().leave();
  }
  machine().coordinator.leave(parts_->board);
}

const Window& Fabric::map(int file, const WindowRequest& request) {
  const Window window{{request.base, members_ * request.stride},
                      nullptr,
                      request.stride,
                      this,
                      &device_,
                      request.in_host_memory};
  return *parts_->windows.emplace_back(&machine().memory.map(window, file, request.file_offset));
}

void Fabric::unmap(const Window& window) {
  std::erase(parts_->windows, &window);
  machine().memory.unmap(window);
}

void Fabric::peer_ended(PeId peer) {
  const Slot& slot = board().slot(peer);
  const bool exited = slot.fate == Fate::exited;
  if (slot.fate == Fate::left || (exited && slot.exit_status == 0)) {
    board().retire(peer);
    return;
  }
  if (const std::optional<int> status = accept_ending(board())) {
    end_process(*status);
  }
  // The peer stays off the idle count, so that its death does not read as a deadlock.
  const std::string why =
      fmt::format("PE {} stops, because PE {} {} without leaving the job", raw(self_), raw(peer),
                  exited ? fmt::format("exited with status {}", slot.exit_status.load()) : "died");
  start_library_thread("shmsim-grace", [why, joined = parts_->joined] {
    std::this_thread::sleep_for(kGraceAfterPeerDeath);
    if (*joined) {
      tell_launcher(LauncherNews::following_peer);
      give_up(ExitStatus::cannot_run, why);
    }
  });
}

void Fabric::end_job(int status) { shmsim::end_job(board(), status); }

Board& Fabric::board() const { return parts_->board; }

Bank& Fabric::bank(PeId owner) const { return parts_->banks[raw(owner)]; }

std::optional<PeId> this_pe() { return machine_started() ? machine().pe : std::nullopt; }

}  // namespace shmsim
