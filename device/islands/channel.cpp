#include "device/islands/channel.h"

#include <pthread.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace shmsim {

Channel* Channel::unsettled_ = nullptr;

Channel::Channel(bootstrap::Descriptor socket, SparseMemory outbox, IslandId own,
                 std::uint32_t islands, Windows windows)
    : socket_(std::move(socket)), outbox_(std::move(outbox)), own_(own), windows_(windows) {
  [[maybe_unused]] static const int kHasNoPostsAfterFork =
      ::pthread_atfork(nullptr, nullptr, [] { unsettled_ = nullptr; });
  for (std::uint32_t island = 0; island < islands; ++island) {
    if (IslandId{island} != own) {
      others_.push_back(IslandId{island});
    }
  }
}

void Channel::turn_to(IslandId island) {
  if (unsettled_ != this || island_ != island) {
    settle();
  }
  unsettled_ = this;
  island_ = island;
}

// The request counts only once it is whole, as `fill` may fault on a program's pointer.
void Channel::append(const Entry& entry) {
  if (filled_bytes_ == 0) {
    while (std::ranges::all_of(trays_, &Tray::is_out)) {
      take_reply(0);
    }
    filling_ = std::ranges::find(trays_, false, &Tray::is_out) - trays_.begin();
    trays_[filling_] = {.island = island_};
    heads_by_place_.clear();
    awaits_repeats_until_ = WallClock::now() + patience::kRepeats;
  }
  std::byte* const batch = bytes_of_tray(filling_);
  std::byte* const payload = copy_bytes(entry.request, batch + filled_bytes_ + sizeof(RequestHead));
  entry.fill(payload);
  RequestHead head{entry.number, static_cast<std::uint32_t>(entry.payload_bytes),
                   static_cast<std::uint32_t>(payload - batch)};
  std::uint32_t end = head.payload_at + head.payload_bytes;
  if (entry.place == 0) {
    awaits_repeats_until_ = {};
  } else if (const auto [earlier, is_new] = heads_by_place_.try_emplace(entry.place, head);
             !is_new && earlier->second.payload_bytes == head.payload_bytes &&
             std::memcmp(batch + earlier->second.payload_at, payload, head.payload_bytes) == 0) {
    end = std::exchange(head.payload_at, earlier->second.payload_at);
  }
  copy_bytes(bytes_of(head), batch + std::exchange(filled_bytes_, end));
}

void Channel::post(IslandId island, const Entry& entry) {
  turn_to(island);
  append(entry);
  if (filled_bytes_ >= Outbox::kFullBatch) {
    send_batch();
  }
}

void Channel::send_question(std::uint32_t number, Bytes request, Bytes payload) {
  append({number, request, payload.size(), [&](std::byte* room) { copy_bytes(payload, room); }});
  trays_[filling_].has_question = true;
  send_batch();
}

void Channel::ask(IslandId island, std::uint32_t number, Bytes request, Bytes payload,
                  Listener listener) {
  turn_to(island);
  listener_ = &listener;
  send_question(number, request, payload);
  finish();
}

void Channel::ask_each(std::span<const IslandId> islands, std::uint32_t number, Bytes request,
                       Bytes payload, Listener listener) {
  if (islands.size() == 1) {
    return ask(islands.front(), number, request, payload, listener);
  }
  settle();
  listener_ = &listener;
  for (const IslandId island : islands) {
    island_ = island;
    send_question(number, request, payload);
  }
  finish();
}

// If the gateway has gone, the wait for the reply finds that out.
void Channel::send_batch() {
  if (filled_bytes_ != 0) {
    const BatchTicket ticket{filling_, island_, std::exchange(filled_bytes_, 0)};
    trays_[filling_].is_out = true;
    ::send(socket_.get(), &ticket, sizeof ticket, MSG_NOSIGNAL);
  }
}

bool Channel::take_reply(int flags) {
  ReplyTicket ticket{};
  const ssize_t received = TEMP_FAILURE_RETRY(::recv(socket_.get(), &ticket, sizeof ticket, flags));
  if (received < 0 && errno == EAGAIN) {
    return false;
  }
  if (received <= 0) {
    trays_ = {};
    on_loss(own_);
    return false;
  }
  const Tray tray = std::exchange(trays_[ticket.tray], {});
  if (ticket.is_lost) {
    std::ranges::for_each(trays_, [](Tray& other) { other.has_question = false; });
    on_loss(tray.island);
    return true;
  }
  const std::byte* reply = bytes_of_tray(ticket.tray);
  for (Bytes rest(reply + ticket.answer_bytes, ticket.wakes * sizeof(Wake)); !rest.empty();) {
    wakes_.push_back(take<Wake>(rest));
  }
  if (tray.has_question) {
    (*listener_)({reply, ticket.answer_bytes});
  }
  return true;
}

// Telling a watcher may post again.
void Channel::pass_on_wakes() {
  for (const Wake& wake : std::exchange(wakes_, {})) {
    on_wake(wake);
  }
}

void Channel::finish() {
  send_batch();
  while (std::ranges::any_of(trays_, &Tray::is_out)) {
    take_reply(0);
  }
  unsettled_ = nullptr;
  pass_on_wakes();
  settle();
}

void Channel::keep_moving() {
  while (std::ranges::any_of(trays_, &Tray::is_out) && take_reply(MSG_DONTWAIT)) {
  }
  pass_on_wakes();
  if (has_posts() && WallClock::now() >= unsettled_->awaits_repeats_until_) {
    unsettled_->send_batch();
  }
}

}  // namespace shmsim
