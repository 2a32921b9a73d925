// Tells the checker of the order that MPI's messages give. Nothing here does anything without
// --check.
//
// Messages are matched as MPI matches them: the nth receive of a communicator, a source and a tag
// takes the nth send. Communicators that have the same members count as one. Once a process has
// received from any source or with any tag, its receives on that communicator follow the latest
// message of each possible sender instead.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "bootstrap/mpi_library.h"
#include "device/base/site.h"
#include "observers/checker/history/ledger.h"

namespace shmsim::mpi_order {

using bootstrap::mpi::Word;

// What a call comes after once it is complete.
struct Arrival {
  std::vector<int> senders = {};  // Ranks in the world, sorted.
  checker::MessageLabel label = {};

  void take(const HostCall& call) const;
};

// Whose entry into a collective a rank's return waits for.
enum class Flow : std::uint8_t { all_to_all, from_root, to_root, upward };

// Each comes before the library's own call.
Arrival enter_collective(const HostCall& call, Word comm, Flow flow, Word root = 0);
// A synchronous send ends only once its receive has started.
Arrival send(const HostCall& call, Word comm, Word target, Word tag, bool synchronous = false);
Arrival receive(const HostCall& call, Word comm, Word source, Word tag);
Arrival probe(Word comm, Word source, Word tag);

// After a call has filled in a request.
void keep_for_request(Word request, Arrival arrival);

// Lives round a call that may complete requests, which then become null.
class Completions {
 public:
  Completions(const HostCall& call, Word requests, Word count);
  Completions(const Completions&) = delete;
  Completions& operator=(const Completions&) = delete;
  ~Completions();

 private:
  HostCall call_;
  Word requests_;
  std::vector<Word> before_;
};

}  // namespace shmsim::mpi_order
