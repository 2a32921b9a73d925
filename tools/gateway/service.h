// Carries out requests on this island's memory and board, as one of its own PEs would.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "device/job/membership.h"
#include "proto/gateway.pb.h"
#include "tools/gateway/root_files.h"

namespace shmsim::gateway {

struct Asker {
  PeId pe;
  std::uint32_t tray;
};

struct Reply {
  std::vector<std::byte> bytes;  // The answer, and then the wakes.
  std::uint32_t answer_bytes = 0;
};

class Service {
 public:
  Service(const Plan& plan, int file);

  const Board& board() const { return board_; }
  std::byte* tray(std::size_t place, std::uint32_t tray) const;

  // Called once for each batch: at once, unless it waits for a lock.
  std::function<void(Asker, Reply)> on_reply;
  std::function<void(PeId)> on_leave;

  void serve(Asker asker, Bytes batch);
  void forget(PeId gone);  // With its locks.

 private:
  struct Visit {
    Asker asker;
    std::vector<std::byte> answer = {};
    std::map<PeId, Time> wakes = {};
    std::optional<JobLockId> awaits = {};

    template <typename Value>
    void say(const Value& value) {
      answer.insert(answer.end(), bytes_of(value).begin(), bytes_of(value).end());
    }
  };
  struct Lock {
    std::optional<PeId> holder;
    std::deque<Visit> queue;
  };

  template <typename Request>
  void serve_next(Visit& visit, Bytes& rest, Bytes payload);
  void finish(Visit visit) const;
  void hand_on(Lock& lock) const;
  std::byte* bytes_at(std::uint64_t offset) const { return file_.data() + offset; }
  std::byte* bytes_at(const OwnedRange& at) const;
  Bank& bank_of(PeId owner) const;
  bool write(Visit& visit, const request::Write& request, Bytes expected, Bytes bytes) const;

  void serve(Visit& visit, const request::Read& request, Bytes) const;
  void serve(Visit& visit, const request::Write& request, Bytes bytes) const;
  void serve(Visit& visit, const request::Replace& request, Bytes both) const;
  void serve(Visit& visit, const request::Watch& request, Bytes seen) const;
  void serve(Visit& visit, const request::Load& request, Bytes) const;
  void serve(Visit&, const request::Store& request, Bytes bytes) const;
  void serve(Visit& visit, const request::AddToWord& request, Bytes) const;
  void serve(Visit& visit, const request::ClaimWord& request, Bytes) const;
  void serve(Visit& visit, const request::BookPort& request, Bytes) const;
  void serve(Visit& visit, const request::Look& request, Bytes) const;
  void serve(Visit& visit, const request::FetchPicture& request, Bytes) const;
  void serve(Visit& visit, const request::FindEarliestWork& request, Bytes) const;
  void serve(Visit& visit, const request::Leave&, Bytes) const;
  void serve(Visit& visit, const request::Lock& request, Bytes);
  void serve(Visit& visit, const request::Unlock& request, Bytes);
  void serve(Visit& visit, const request::ClaimEnding&, Bytes ending) const;
  void serve(Visit& visit, const request::ClaimFinding& request, Bytes line);
  void serve(Visit& visit, const request::OpenTrace& request, Bytes chunk);
  void serve(Visit& visit, const request::AppendToTrace& request, Bytes part);

  SparseMemory file_;
  Board board_;
  Membership::Layout layout_;
  Channel::Windows windows_;
  std::uint64_t outboxes_;
  std::array<Lock, raw(JobLockId::count)> locks_;
  RootFiles files_;
};

}  // namespace shmsim::gateway
