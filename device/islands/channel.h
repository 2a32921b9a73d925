// One PE's way to the other islands of a job. Only for the machine's thread, which it blocks.
//
// A request without an answer is posted, and the PE goes on. Whatever could let another PE notice
// that it is still under way settles it first, so writes become visible in the order of their
// making, as on one host. Hence a process has posts under way to one island of one job at most.
#pragma once

#include <array>
#include <functional>
#include <unordered_map>
#include <vector>

#include "bootstrap/descriptor.h"
#include "bootstrap/guest.h"
#include "device/base/function_ref.h"
#include "device/islands/outbox.h"
#include "device/os/sparse_memory.h"

namespace shmsim {

class Channel {
 public:
  using Fill = FunctionRef<void(std::byte* payload)>;
  using Listener = FunctionRef<void(Bytes answer)>;

  // Where a job's windows lie in its file.
  struct Windows {
    GmAddress start;
    std::uint64_t offset;
  };

  Channel(bootstrap::Descriptor socket, SparseMemory outbox, IslandId own, std::uint32_t islands,
          Windows windows);

  IslandId own() const { return own_; }
  std::uint64_t offset_of(GmAddress address) const {
    return windows_.offset + (address - windows_.start);
  }

  std::function<void(const Wake&)> on_wake;
  // It may end the process. Otherwise listeners are not called, and answers are zeros.
  std::function<void(IslandId)> on_loss;

  // A PE often puts the same bytes to several PEs of an island. If they have one `place` other than
  // 0, and are in one batch, they cross the network once.
  template <typename Request>
  void post(IslandId island, const Request& request, std::size_t payload_bytes, Fill fill,
            std::uint64_t place = 0) {
    post(island, {request::number_of<Request>(), bytes_of(request), payload_bytes, fill, place});
  }
  template <typename Request>
  void post(IslandId island, const Request& request, Bytes payload = {}) {
    post(island, request, payload.size(), [&](std::byte* room) { copy_bytes(payload, room); });
  }

  // The listener must not use a channel.
  template <typename Request>
  void ask(IslandId island, const Request& request, Bytes payload, Listener listener) {
    ask(island, request::number_of<Request>(), bytes_of(request), payload, listener);
  }
  template <typename Answer, typename Request>
  Answer ask(IslandId island, const Request& request, Bytes payload = {}) {
    Answer answer{};
    ask(island, request, payload, [&](Bytes bytes) { answer = take<Answer>(bytes); });
    return answer;
  }

  // Of several islands at once, or of all but this PE's.
  template <typename Request>
  void ask_each(std::span<const IslandId> islands, const Request& request, Bytes payload = {},
                Listener listener = kDeaf) {
    ask_each(islands, request::number_of<Request>(), bytes_of(request), payload, listener);
  }
  std::span<const IslandId> others() const { return others_; }

  static bool has_posts() { return unsettled_ != nullptr; }
  // Returns once all posts of this process have taken effect.
  static void settle() {
    if (has_posts()) [[unlikely]] {
      unsettled_->finish();
    }
  }
  // Sends them on their way soon, and waits for none.
  static void push() {
    if (has_posts()) [[unlikely]] {
      unsettled_->keep_moving();
    }
  }

 private:
  static constexpr auto kDeaf = [](Bytes) {};

  struct Tray {
    bool is_out = false;
    bool has_question = false;
    IslandId island{};
  };

  struct Entry {
    std::uint32_t number;
    Bytes request;
    std::size_t payload_bytes;
    Fill fill;
    std::uint64_t place = 0;
  };

  void post(IslandId island, const Entry& entry);
  void ask(IslandId island, std::uint32_t number, Bytes request, Bytes payload, Listener listener);
  void ask_each(std::span<const IslandId> islands, std::uint32_t number, Bytes request,
                Bytes payload, Listener listener);
  void turn_to(IslandId island);
  void append(const Entry& entry);
  void send_question(std::uint32_t number, Bytes request, Bytes payload);
  void send_batch();
  bool take_reply(int flags);
  void pass_on_wakes();
  void finish();
  void keep_moving();
  std::byte* bytes_of_tray(std::uint32_t tray) const {
    return outbox_.data() + tray * Outbox::kTrayBytes;
  }

  static Channel* unsettled_;

  bootstrap::Descriptor socket_;
  bootstrap::ClosedInChildren closed_in_children_{socket_.get()};
  SparseMemory outbox_;
  IslandId own_;
  Windows windows_;
  std::vector<IslandId> others_;
  std::array<Tray, Outbox::kTrays> trays_;
  IslandId island_{};          // Of the batch that is being filled, and of the posts under way.
  std::uint32_t filling_ = 0;  // A tray, if it has any bytes.
  std::uint32_t filled_bytes_ = 0;
  std::unordered_map<std::uint64_t, RequestHead> heads_by_place_;  // In that batch.
  WallClock::time_point awaits_repeats_until_;
  const Listener* listener_ = nullptr;
  std::vector<Wake> wakes_;
};

}  // namespace shmsim
