// Every constant of time on the wall. They bound how long shmsim waits for what it cannot see. None
// reaches a simulated clock, and none decides who is blamed or with which status a job ends.
#pragma once

#include <chrono>

namespace shmsim {

using WallClock = std::chrono::steady_clock;
using WallTime = std::chrono::nanoseconds;

namespace patience {

using namespace std::chrono_literals;

inline constexpr WallTime kEndless = 24h;  // Means never, and does not overflow.

// ---- Sharing the CPUs ----
inline constexpr WallTime kYielding = 1ms;      // Longer, and a sleep would have been cheaper.
inline constexpr WallTime kNoYielding = 200ms;  // The longest rest after yields that were slow.
inline constexpr WallTime kNap = 500us;         // Between looks at what nobody rings for.
inline constexpr WallTime kNapForHost = 250us;  // While a host may be queued on another CPU.
inline constexpr WallTime kLongestNap = 2ms;    // For waits that hundreds of PEs make at once.

// ---- Workers on spare CPUs ----
inline constexpr WallTime kSharedLoop = 8us;   // A shorter one gains less than a hand-over costs.
inline constexpr WallTime kPieceOfLoop = 2us;  // Taking one costs a few misses in the caches.
inline constexpr WallTime kLinger = 250us;     // Spans the copies between two long operations.
inline constexpr WallTime kLookAtCpus = 4ms;   // A look costs some microseconds.
inline constexpr WallTime kCrowding = 20ms;    // Several time slices, to judge a CPU by.
inline constexpr WallTime kNoWorkers = 1s;     // The longest rest after crowding.

// ---- Keeping in step ----
inline constexpr WallTime kLateDevice = 1s;   // A peer that is later has been stopped.
inline constexpr WallTime kLateHost = 200ms;  // It is busy otherwise, and late on a card too.

// ---- Watching a job ----
inline constexpr WallTime kLook = 500ms;            // An idle job costs almost nothing.
inline constexpr WallTime kLateLook = 3 * kLook;    // A PE that is this late was stopped.
inline constexpr WallTime kLookAtHost = 10ms;       // While a host holds up a turn or an engine.
inline constexpr WallTime kLookAtHostMemory = 1ms;  // While a core polls pinned memory.
inline constexpr WallTime kSettle = 1s;         // For a message of another library to take effect.
inline constexpr auto kStall = 10s;             // Then the job is described, and polls may give up.
inline constexpr WallTime kStallAgain = 50ms;   // Once others have had to go on without a host.
inline constexpr WallTime kAnswer = 2s;         // For a PE's part of the picture.
inline constexpr WallTime kPeersWrite = 200ms;  // The checker waits for it to be whole.

// ---- Ending a job ----
inline constexpr WallTime kLastWords = 400ms;  // For a PE that is busy when a peer has failed.
inline constexpr WallTime kKillAfterFailure = 700ms;  // For a process that does not stop by itself.
inline constexpr WallTime kKillAfterPicture = 4s;     // The same, with a picture to draw first.
inline constexpr WallTime kLateTimeout = 1s;  // A PE's timeout starts later than its launcher's.
inline constexpr WallTime kKillInTest = 5s;   // The test library's, on a crowded CI machine.

// ---- Between hosts ----
inline constexpr WallTime kHeartbeat = 100ms;  // Of a gateway; --host-timeout counts missed ones.
inline constexpr WallTime kFirstBeat = 10s;    // The least for that, as UCX must connect.
inline constexpr WallTime kHostOutlivesPe = 100ms;  // Else the PE has died with its host.
inline constexpr WallTime kRepeats = 1ms;      // Long writes wait for others of the same bytes.
inline constexpr WallTime kHoldReplica = 5ms;  // Handing it on costs a tenth of this.

// ---- The rendezvous, whose timeouts are the program's ----
inline constexpr WallTime kFirstCall = 200us;  // The shortest pause before PE 0 is called again.
inline constexpr WallTime kCallAgain = 100ms;  // The longest; also for a lack of descriptors.
inline constexpr WallTime kHubsDelay = 3s;     // PE 0 keeps the deadlines, and may be this late.
inline constexpr WallTime kFarewell = 2s;      // Late callers still hear why the job has failed.

}  // namespace patience
}  // namespace shmsim
