// How requests pass between a PE and its island's gateway.
//
// The PE puts a batch of requests for one island in a tray of its outbox, which lies in the job's
// file, and names the tray on a socket. The gateway leaves the reply in the same tray, and names it
// in turn. Only the last request of a batch may have an answer.
#pragma once

#include <cstdint>

#include "device/islands/requests.h"

namespace shmsim {

struct Outbox {
  static constexpr std::uint32_t kTrays = 4;
  static constexpr std::uint64_t kTrayBytes = 4 * kMiB;  // Room for the slots of the largest job.
  static constexpr std::uint64_t kBytes = kTrays * kTrayBytes;
  static constexpr std::uint64_t kMostPayload = kMiB;
  // A batch goes once it is this long. It holds the longest run of a put, for others to repeat.
  static constexpr std::uint64_t kFullBatch = kMiB + 256 * kKiB;
};

// It is followed by the request, and by its payload unless an earlier request has the same.
struct RequestHead {
  std::uint32_t number;
  std::uint32_t payload_bytes;
  std::uint32_t payload_at;  // In the batch.
};

struct BatchTicket {
  std::uint32_t tray;
  IslandId island;
  std::uint32_t bytes;
};

// A PE that watches memory which the batch has written, and that has yet to be told.
struct Wake {
  PeId watcher;
  Time time;
};

// The tray holds the answer, and then the wakes.
struct ReplyTicket {
  std::uint32_t tray;
  std::uint32_t answer_bytes;
  std::uint32_t wakes;
  bool is_lost;  // The island is, and the tray holds nothing.
};

}  // namespace shmsim
