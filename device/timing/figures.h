// The figures of a chip profile that only the cost model reads. docs/timing.md explains each.
#pragma once

#include <array>
#include <cstdint>

#include "device/base/units.h"
#include "device/timing/device_timing.h"
#include "device/timing/rate.h"

namespace shmsim {

// Work that takes `latency` longer to finish than it keeps its unit busy.
struct Path {
  Rate rate;
  Duration latency;
};

struct MemoryFigures {
  Rate hbm;
  Rate l2;
  std::uint64_t line_bytes;  // A power of two.
  Duration hit_latency;
  Duration miss_latency;
  Duration store_latency;
  double misaligned_efficiency;
  Duration turnaround;        // Of HBM, between reading and writing.
  std::uint64_t dirty_bytes;  // What L2 holds back before its misses push stores out.
  Duration shared_line;       // For each core that reads it in step.
  Duration step_window;
  Duration atomic_turnaround;
};

// One core's copy engines.
struct CopyFigures {
  Duration least;  // Between the starts of two copies to or from GM.
  Duration row;
  Duration l1_row;
  Rate gm_to_ub;
  Rate gm_to_l1;
  Rate to_gm;
  Rate beyond_l2;  // Bounded by the reads that a core can keep in flight.
  Rate l1_beyond_l2;
  Rate to_l0a;
  Rate to_l0b;
  Rate from_l0c;
  Rate within_core;
  Duration local_latency;
};

struct ComputeFigures {
  Rate vector_simple;
  Rate vector_slow;
  Rate vector_reduce;
  Rate vector_gather;
  Duration vector_start;  // Of each instruction or function.
  Duration vector_latency;
  Duration word_pass;  // Of a register's lanes that address UB one by one.
  Path simt;
  Rate cube_8bit;
  Rate cube_16bit;
  Rate cube_32bit;
  Duration cube_latency;
};

struct RegisterFigures {
  const Path& unit_for(WorkKind kind) const {
    return kind == WorkKind::vector_slow ? slow : kind == WorkKind::vector_reduce ? reduce : simple;
  }

  Path simple;
  Path slow;
  Path reduce;
  Duration ub_latency;
  Duration loop_start;
  std::uint32_t window;  // Instructions in flight.
};

struct ThreadFigures {
  Duration warp_instruction;  // Between two of one warp.
  std::uint32_t division_instructions;
  std::uint32_t function_instructions;
  std::uint32_t periodic_instructions;
  Duration pass;  // Of the port, over UB or for one line of the data cache.
  Duration line;  // Of the port, for one line to or from GM.
  Duration cache_latency;
  Duration ub_atomic;  // For each further lane on one address.
  Duration atomic;
  Duration posted_atomic;
};

struct EngineFigures {
  Path sdma;  // The rate is that of one queue.
  Rate prefetch;
  Rate resident_prefetch;  // Over lines that L2 already holds.
  Path host;
};

struct LinkFigures {
  static constexpr std::uint32_t kMaxPorts = 8;

  std::uint32_t ports;  // Each serves its own peers; a switch is one port that serves all.
  std::uint32_t dies_per_card;
  Path port;  // Latencies are one way.
  Path die_pair;
  Path roce;
  double read_efficiency;
  double write_efficiency;
};

struct TimingFigures {
  MemoryFigures memory;
  CopyFigures copy;
  ComputeFigures compute;
  RegisterFigures registers;
  ThreadFigures threads;
  EngineFigures engines;
  LinkFigures links;
  std::array<Duration, kOverheadCount> overheads;
};

}  // namespace shmsim
