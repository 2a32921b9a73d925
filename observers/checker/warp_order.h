// Races between the SIMT threads of one block, which the clocks know as one agent.
//
// The lanes of a warp run in lockstep, so only different warps can race. A barrier of the block
// orders all of them, and an atomic or a poll orders its warp after the word's last writer.
// Accesses are matched by their first byte.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "device/base/site.h"
#include "observers/checker/history/clock.h"

namespace shmsim::checker {

struct Touch;

class WarpOrder {
 public:
  // Before and after the bytes change.
  void begin(const Touch& touch);
  void end(const Touch& touch);

  void pass_barrier() { barrier_ = now_; }
  void clear();

 private:
  static constexpr std::size_t kWarps = 64;

  struct Visit {
    Site site;
    Tick at = 0;
    std::uint16_t thread = 0;
  };
  struct Word {
    Visit write;
    std::array<Visit, 2> reads;  // The latest, by different warps.
    bool is_atomic = false;
    bool is_duplicate = false;  // Several warps have stored the same value.
  };
  // A store races only if it changes the bytes.
  struct Suspect {
    Visit other;
    bool other_writes;
    std::vector<std::byte> before;
  };

  bool races(const Visit& old, const Visit& visit) const;
  void follow(const Visit& write, const Visit& visit);
  static void report_race(const Touch& touch, const Visit& other, bool other_writes);

  std::unordered_map<std::uint64_t, Word> words_;
  std::vector<std::array<Tick, kWarps>> known_;  // By warp: up to when it follows each other one.
  std::optional<Suspect> suspect_;
  Tick now_ = 0;
  Tick barrier_ = 0;
};

}  // namespace shmsim::checker
