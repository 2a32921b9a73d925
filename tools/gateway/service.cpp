#include "tools/gateway/service.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "device/memory/bank_access.h"
#include "device/os/move_bytes.h"

namespace shmsim::gateway {
namespace {

Board board_in(const SparseMemory& file, const Plan& plan) {
  std::vector<IslandId> islands;
  for (const std::uint32_t island : plan.islands()) {
    islands.push_back(IslandId{island});
  }
  const auto first = std::ranges::find(islands, IslandId{plan.island()}) - islands.begin();
  return {file.data(), static_cast<PeId>(first), std::move(islands), nullptr};
}

std::string_view text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::atomic_ref<std::uint64_t> word_at(std::byte* bytes) {
  return std::atomic_ref(*reinterpret_cast<std::uint64_t*>(bytes));
}

}  // namespace

Service::Service(const Plan& plan, int file)
    : file_(SparseMemory::of_file("the job's memory",
                                  plan.outboxes_offset() + plan.processes_size() * Outbox::kBytes,
                                  file, 0)),
      board_(board_in(file_, plan)),
      layout_(Membership::Layout::without_observers(board_.members())),
      windows_{GmAddress{plan.windows_address()}, plan.windows_offset()},
      outboxes_(plan.outboxes_offset()) {}

std::byte* Service::tray(std::size_t place, std::uint32_t tray) const {
  return bytes_at(outboxes_ + place * Outbox::kBytes + tray * Outbox::kTrayBytes);
}

std::byte* Service::bytes_at(const OwnedRange& at) const {
  return bytes_at(windows_.offset + (at.range.start - windows_.start));
}

Bank& Service::bank_of(PeId owner) const {
  return reinterpret_cast<Bank*>(bytes_at(layout_.banks))[raw(owner)];
}

// What needs only the board, and has no answer, is the board's own to serve.
template <typename Request>
void Service::serve_next(Visit& visit, Bytes& rest, Bytes payload) {
  const auto request = take<Request>(rest);
  if constexpr (requires { serve(visit, request, payload); }) {
    serve(visit, request, payload);
  } else {
    board_.serve(request);
  }
  rest = rest.subspan(payload.data() == rest.data() ? payload.size() : 0);
}

void Service::serve(Asker asker, Bytes batch) {
  static constexpr auto kByNumber = []<typename... Requests>(std::tuple<Requests...>*) {
    return std::array{&Service::serve_next<Requests>...};
  }(static_cast<request::All*>(nullptr));
  Visit visit{asker};
  for (Bytes rest = batch; !rest.empty();) {
    const auto head = take<RequestHead>(rest);
    (this->*kByNumber.at(head.number))(visit, rest,
                                       batch.subspan(head.payload_at, head.payload_bytes));
  }
  if (const auto lock = visit.awaits) {
    locks_[raw(*lock)].queue.push_back(std::move(visit));
  } else {
    finish(std::move(visit));
  }
}

void Service::finish(Visit visit) const {
  const auto answer_bytes = static_cast<std::uint32_t>(visit.answer.size());
  for (const auto& [watcher, time] : visit.wakes) {
    visit.say(Wake{watcher, time});
  }
  on_reply(visit.asker, {std::move(visit.answer), answer_bytes});
}

// ---- Memory ----

void Service::serve(Visit& visit, const request::Read& request, Bytes) const {
  const GmRange range = request.at.range;
  Bank& bank = bank_of(request.at.owner);
  visit.answer.resize(sizeof(Stamp) + (request.wants_bytes ? range.bytes : 0));
  if (request.wants_bytes) {
    for_each_stripe_piece(range, [&](GmRange piece) {
      const std::uint64_t offset = piece.start - range.start;
      read_whole(bank.stripe(piece.start), &visit.answer[sizeof(Stamp) + offset],
                 bytes_at(request.at) + offset, piece.bytes);
    });
  }
  Stamp latest;
  bank.stamps.find(range, request.after, latest);
  copy_bytes(bytes_of(latest), visit.answer.data());
}

bool Service::write(Visit& visit, const request::Write& request, Bytes expected,
                    Bytes bytes) const {
  Bank& bank = bank_of(request.at.owner);
  Stripe& stripe = bank.stripe(request.at.range.start);
  std::byte* data = bytes_at(request.at);
  std::optional<Watchers> watchers;
  stripe.begin_write();
  const bool is_as_expected = std::equal(expected.data(), expected.data() + expected.size(), data);
  if (is_as_expected) {
    // Whole stripes come in long transfers, and nobody on this CPU reads them.
    const MoveBytes move = bytes.size() == Stripe::kBytes ? move_past_caches : std::memmove;
    move(data, bytes.data(), bytes.size());
    watchers = note_write(bank, request.at.range, request.stamp);
  }
  stripe.end_write();
  const Time time = request.stamp.time;
  watchers.value_or(Watchers{}).for_each([&](PeId pe) {
    if (request.rings_watchers && board_.is_here(pe) && !board_.slot(pe).is_guest) {
      board_.serve(request::Poke{pe, time, false});
    } else {
      Time& earliest = visit.wakes.try_emplace(pe, time).first->second;
      earliest = std::min(earliest, time);
    }
  });
  return is_as_expected;
}

void Service::serve(Visit& visit, const request::Write& request, Bytes bytes) const {
  write(visit, request, {}, bytes);
}

void Service::serve(Visit& visit, const request::Replace& request, Bytes both) const {
  visit.say(write(visit, request.write, both.first(both.size() / 2), both.last(both.size() / 2)));
}

void Service::serve(Visit& visit, const request::Watch& request, Bytes seen) const {
  visit.say(differs_or_watch(bank_of(request.at.owner), request.at.range, bytes_at(request.at),
                             seen.data(), visit.asker.pe));
}

// ---- Bookkeeping ----

void Service::serve(Visit& visit, const request::Load& request, Bytes) const {
  visit.answer.assign(bytes_at(request.offset), bytes_at(request.offset + request.bytes));
}

void Service::serve(Visit&, const request::Store& request, Bytes bytes) const {
  copy_bytes(bytes, bytes_at(request.offset));
}

void Service::serve(Visit& visit, const request::AddToWord& request, Bytes) const {
  visit.say(word_at(bytes_at(request.offset)) += request.amount);
}

void Service::serve(Visit& visit, const request::ClaimWord& request, Bytes) const {
  std::uint64_t found = 0;
  word_at(bytes_at(request.offset)).compare_exchange_strong(found, request.value);
  visit.say(found == 0 ? request.value : found);
}

void Service::serve(Visit& visit, const request::BookPort& request, Bytes) const {
  visit.say(Links::book(bytes_at(layout_.links),
                        {request.ledger, request.start, request.service, request.alone}));
}

// ---- The board ----

void Service::serve(Visit& visit, const request::Look& request, Bytes) const {
  board_.serve(request, visit.answer);
}

void Service::serve(Visit& visit, const request::FetchPicture& request, Bytes) const {
  const Picture& picture = board_.picture(request.pe);
  const Bytes records = std::as_bytes(std::span(picture.waiters).first(picture.count));
  visit.answer.assign(records.begin(), records.end());
}

void Service::serve(Visit& visit, const request::FindEarliestWork& request, Bytes) const {
  visit.say(board_.serve(request));
}

void Service::serve(Visit& visit, const request::Leave&, Bytes) const { on_leave(visit.asker.pe); }

// ---- At the root ----

void Service::serve(Visit& visit, const request::Lock& request, Bytes) {
  Lock& lock = locks_[raw(request.lock)];
  visit.say(!lock.holder || request.waits);
  if (!lock.holder) {
    lock.holder = visit.asker.pe;
  } else if (request.waits) {
    visit.awaits = request.lock;
  }
}

// A PE that stops while it waits for a lock takes that for its own.
void Service::serve(Visit& visit, const request::Unlock& request, Bytes) {
  if (Lock& lock = locks_[raw(request.lock)]; lock.holder == visit.asker.pe) {
    hand_on(lock);
  }
}

void Service::hand_on(Lock& lock) const {
  lock.holder.reset();
  if (!lock.queue.empty()) {
    Visit next = std::move(lock.queue.front());
    lock.queue.pop_front();
    lock.holder = next.asker.pe;
    finish(std::move(next));
  }
}

void Service::forget(PeId gone) {
  for (Lock& lock : locks_) {
    std::erase_if(lock.queue, [&](const Visit& visit) { return visit.asker.pe == gone; });
    if (lock.holder == gone) {
      hand_on(lock);
    }
  }
}

void Service::serve(Visit& visit, const request::ClaimEnding&, Bytes ending) const {
  visit.say(board_.translate(board_.offer(board_.translate(take<Ending>(ending)))));
}

// With no answer, the asker keeps the finding in the file of its own host.
void Service::serve(Visit& visit, const request::ClaimFinding& request, Bytes line) {
  const bool is_new = board_.header().findings.claim(request.key).first;
  if (!is_new || files_.add_finding(text_of(line))) {
    visit.say(is_new);
  }
}

void Service::serve(Visit& visit, const request::OpenTrace& request, Bytes chunk) {
  visit.say(files_.open_trace(visit.asker.pe, request.offset, text_of(chunk)));
}

void Service::serve(Visit& visit, const request::AppendToTrace& request, Bytes part) {
  files_.add_to_trace(visit.asker.pe, text_of(part), request.ends_chunk);
}

}  // namespace shmsim::gateway
