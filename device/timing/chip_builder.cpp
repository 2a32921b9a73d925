#include "device/timing/chip_builder.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <set>

#include "device/timing/figures.h"

namespace shmsim {
namespace {

using std::chrono::microseconds;
using std::chrono::nanoseconds;

// Hands out a profile's values in the simulator's units. The keys that it is asked for are the
// known ones, so no list of them stands anywhere else.
class Reader {
 public:
  explicit Reader(const Profile& profile) : profile_(profile) { cycle_ = period("cores.mhz"); }

  Duration cycle() const { return cycle_; }

  std::string word(std::string_view key) {
    const auto* entry = find(profile_.words, profile_.figures, key, "a string");
    return entry ? entry->value : "";
  }

  double number(std::string_view key, double least, double most) {
    const auto* entry = find(profile_.figures, profile_.words, key, "a number");
    require(!entry || (entry->value >= least && entry->value <= most), key,
            fmt::format("from {} to {}", least, most));
    return entry ? entry->value : most;
  }
  std::uint32_t whole(std::string_view key, std::uint32_t least, std::uint32_t most) {
    const double value = number(key, least, most);
    require(value == std::floor(value), key, "a whole number");
    return static_cast<std::uint32_t>(value);
  }
  double fraction(std::string_view key) { return number(key, 0.01, 1); }

  Duration period(std::string_view key) { return times(microseconds(1), 1 / number(key, 1, 1e5)); }
  Duration ns(std::string_view key) { return times(nanoseconds(1), number(key, 0, 1e9)); }
  Duration cycles(std::string_view key) { return times(cycle_, number(key, 0, 1e6)); }
  Rate gb_per_s(std::string_view key) { return Rate::per(nanoseconds(1), number(key, 0.01, 1e6)); }
  Rate per_cycle(std::string_view key) { return Rate::per(cycle_, number(key, 0.001, 1e6)); }
  Path path(const std::string& stem) {
    return {gb_per_s(stem + "gb_per_s"), ns(stem + "latency_ns")};
  }

  // A key that is missing is reported later, since a misspelt one is the likelier cause.
  void require(bool holds, std::string_view key, std::string_view rule) const {
    const auto complain = [&](const auto& entries) {
      if (const auto found = entries.find(key); found != entries.end()) {
        throw ProfileError(fmt::format("{}: '{}' must be {}", found->second.where, key, rule));
      }
    };
    if (!holds) {
      complain(profile_.figures);
      complain(profile_.words);
    }
  }

  void finish() const {
    const auto refuse_unknown = [&](const auto& entries) {
      for (const auto& [key, entry] : entries) {
        if (!known_.contains(key)) {
          throw ProfileError(fmt::format(
              "{}: unknown key '{}'; 'shmsim chips 910B1' lists the keys", entry.where, key));
        }
      }
    };
    refuse_unknown(profile_.figures);
    refuse_unknown(profile_.words);
    if (!missing_.empty()) {
      throw ProfileError(fmt::format(
          "{}: '{}' is missing; give it, or start from a chip with a line like base = \"910B1\"",
          profile_.name, missing_));
    }
  }

 private:
  static Duration times(Duration unit, double factor) {
    return Duration(std::llround(static_cast<double>(unit.count()) * factor));
  }

  template <typename Entries, typename Others>
  const typename Entries::mapped_type* find(const Entries& entries, const Others& others,
                                            std::string_view key, std::string_view kind) {
    known_.emplace(key);
    require(!others.contains(key), key, kind);
    const auto found = entries.find(key);
    if (found == entries.end() && missing_.empty()) {
      missing_ = key;
    }
    return found == entries.end() ? nullptr : &found->second;
  }

  const Profile& profile_;
  std::set<std::string> known_;
  std::string missing_;
  Duration cycle_;
};

abi::Arch read_arch(Reader& read) {
  const std::string name = read.word("arch");
  for (const abi::Arch arch : {abi::Arch::dav_2002, abi::Arch::dav_2201, abi::Arch::dav_3510}) {
    if (name == name_of(arch)) {
      return arch;
    }
  }
  read.require(false, "arch", "dav-2002, dav-2201 or dav-3510");
  return abi::Arch::dav_2201;
}

std::array<std::uint64_t, kSpaceCount> read_capacities(Reader& read) {
  const auto kib = [&](std::string_view buffer, std::uint32_t least) {
    return read.whole(fmt::format("buffers.{}_kib", buffer), least, 16384) * kKiB;
  };
  // In the order of Space.
  return {read.whole("hbm.gib", 1, 1024) * kGiB,
          kib("ub", 1),
          kib("l1", 1),
          kib("l0a", 1),
          kib("l0b", 1),
          kib("l0c", 1),
          kib("bias", 0),
          kib("fixpipe", 0),
          kib("l0a_scale", 0),
          kib("l0b_scale", 0)};
}

MemoryFigures read_memory(Reader& read) {
  const std::uint32_t line_bytes = read.whole("l2.line_bytes", 32, 4096);
  read.require(std::has_single_bit(line_bytes), "l2.line_bytes", "a power of two");
  return {.hbm = read.gb_per_s("hbm.gb_per_s"),
          .l2 = read.gb_per_s("l2.gb_per_s"),
          .line_bytes = line_bytes,
          .hit_latency = read.ns("l2.latency_ns"),
          .miss_latency = read.ns("hbm.latency_ns"),
          .store_latency = read.ns("l2.store_latency_ns"),
          .misaligned_efficiency = read.fraction("l2.misaligned_efficiency"),
          .turnaround = read.ns("hbm.turnaround_ns"),
          .dirty_bytes = read.whole("l2.dirty_mib", 0, 4096) * kMiB,
          .shared_line = read.ns("l2.shared_line_ns"),
          .step_window = read.ns("l2.step_window_ns"),
          .atomic_turnaround = read.ns("atomics.turnaround_ns")};
}

CopyFigures read_copy(Reader& read) {
  return {.least = read.cycles("copy.least_cycles"),
          .row = read.cycles("copy.row_cycles"),
          .l1_row = read.cycles("copy.l1_row_cycles"),
          .gm_to_ub = read.per_cycle("copy.gm_to_ub_bytes_per_cycle"),
          .gm_to_l1 = read.per_cycle("copy.gm_to_l1_bytes_per_cycle"),
          .to_gm = read.per_cycle("copy.to_gm_bytes_per_cycle"),
          .beyond_l2 = read.gb_per_s("copy.beyond_l2_gb_per_s"),
          .l1_beyond_l2 = read.gb_per_s("copy.l1_beyond_l2_gb_per_s"),
          .to_l0a = read.per_cycle("copy.to_l0a_bytes_per_cycle"),
          .to_l0b = read.per_cycle("copy.to_l0b_bytes_per_cycle"),
          .from_l0c = read.per_cycle("copy.from_l0c_bytes_per_cycle"),
          .within_core = read.per_cycle("copy.within_core_bytes_per_cycle"),
          .local_latency = read.cycles("copy.local_latency_cycles")};
}

ComputeFigures read_compute(Reader& read) {
  return {
      .vector_simple = read.per_cycle("vector.simple_repeats_per_cycle"),
      .vector_slow = read.per_cycle("vector.slow_repeats_per_cycle"),
      .vector_reduce = read.per_cycle("vector.reduce_repeats_per_cycle"),
      .vector_gather = read.per_cycle("vector.gathered_elements_per_cycle"),
      .vector_start = read.cycles("vector.start_cycles"),
      .vector_latency = read.cycles("vector.latency_cycles"),
      .word_pass = read.cycles("vector.word_pass_cycles"),
      .simt = {read.per_cycle("simt.instructions_per_cycle"), read.cycles("simt.latency_cycles")},
      .cube_8bit = read.per_cycle("cube.8bit_per_cycle"),
      .cube_16bit = read.per_cycle("cube.16bit_per_cycle"),
      .cube_32bit = read.per_cycle("cube.32bit_per_cycle"),
      .cube_latency = read.cycles("cube.latency_cycles")};
}

RegisterFigures read_registers(Reader& read) {
  const auto unit = [&](const std::string& stem) {
    return Path{read.per_cycle(stem + "per_cycle"), read.cycles(stem + "latency_cycles")};
  };
  return {.simple = unit("registers.simple_"),
          .slow = unit("registers.slow_"),
          .reduce = unit("registers.reduce_"),
          .ub_latency = read.cycles("registers.ub_latency_cycles"),
          .loop_start = read.cycles("registers.loop_start_cycles"),
          .window = read.whole("registers.window_instructions", 1, 4096)};
}

ThreadFigures read_threads(Reader& read) {
  return {.warp_instruction = read.cycles("warps.instruction_cycles"),
          .division_instructions = read.whole("warps.division_instructions", 1, 100000),
          .function_instructions = read.whole("warps.function_instructions", 1, 100000),
          .periodic_instructions = read.whole("warps.periodic_instructions", 1, 100000),
          .pass = read.cycles("warps.pass_cycles"),
          .line = read.cycles("warps.line_cycles"),
          .cache_latency = read.cycles("warps.cache_latency_cycles"),
          .ub_atomic = read.cycles("atomics.ub_cycles"),
          .atomic = read.ns("atomics.returning_ns"),
          .posted_atomic = read.ns("atomics.posted_ns")};
}

EngineFigures read_engines(Reader& read) {
  return {.sdma = read.path("sdma."),
          .prefetch = read.gb_per_s("sdma.prefetch_gb_per_s"),
          .resident_prefetch = read.gb_per_s("sdma.resident_prefetch_gb_per_s"),
          .host = read.path("host.")};
}

LinkFigures read_links(Reader& read) {
  return {.ports = read.whole("links.ports", 1, LinkFigures::kMaxPorts),
          .dies_per_card = read.whole("links.dies_per_card", 1, 2),
          .port = read.path("links.port_"),
          .die_pair = read.path("links.die_pair_"),
          .roce = read.path("links.roce_"),
          .read_efficiency = read.fraction("links.read_efficiency"),
          .write_efficiency = read.fraction("links.write_efficiency")};
}

std::array<Duration, kOverheadCount> read_overheads(Reader& read) {
  // In the order of Overhead. A poll must take time, or one with a deadline would never reach it.
  const auto some_cycles = [&](std::string_view key) {
    const Duration duration = read.cycles(key);
    read.require(duration > Duration{}, key, "above 0");
    return duration;
  };
  return {some_cycles("scalar.instruction_cycles"),
          read.cycles("scalar.issue_cycles"),
          read.cycles("scalar.ub_access_cycles"),
          read.cycles("scalar.cached_gm_access_cycles"),
          some_cycles("scalar.clock_read_cycles"),
          read.ns("scalar.cross_core_flag_ns"),
          read.ns("sdma.post_ns"),
          read.ns("host.call_ns"),
          read.ns("launch.kernel_ns"),
          read.ns("launch.block_ns"),
          read.ns("launch.first_use_ns"),
          read.ns("launch.core_ns")};
}

struct WholeChip {
  Chip chip;
  TimingFigures figures;
};

}  // namespace

std::shared_ptr<const Chip> build_chip(const Profile& profile) {
  Reader read(profile);
  const auto whole = std::make_shared<WholeChip>();
  const abi::Arch arch = read_arch(read);
  const std::uint32_t cube_cores = read.whole("cores.cube", 1, 64);
  whole->chip = {.name = profile.name,
                 .soc_name = read.word("soc_name"),
                 .arch = arch,
                 .cube_cores = cube_cores,
                 .vector_cores = arch == abi::Arch::dav_2002 ? 0 : 2 * cube_cores,
                 .l2_bytes = read.whole("l2.mib", 1, 4096) * kMiB,
                 .capacities = read_capacities(read),
                 .cycle = read.cycle(),
                 .system_tick = read.period("cores.system_counter_mhz"),
                 .figures = &whole->figures};
  whole->figures = {read_memory(read),    read_copy(read),     read_compute(read),
                    read_registers(read), read_threads(read),  read_engines(read),
                    read_links(read),     read_overheads(read)};
  read.finish();
  return {whole, &whole->chip};
}

}  // namespace shmsim
