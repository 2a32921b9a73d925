#include "device/ascendc/simt/sweep.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "device/ascendc/simt/short_turns.h"
#include "device/base/prefetch.h"
#include "device/memory/global_memory.h"
#include "device/order/scheduler.h"
#include "device/workers/workers.h"

namespace shmsim::simt {
namespace {

using ThreadIndex = std::uint32_t[3];

// Blocks of one shape share a table, which lasts: there are few shapes.
const ThreadIndex* indices_in(const SweepExtents& extents) {
  static auto& tables = *new std::map<std::uint32_t, ThreadIndex[kMaxThreadsPerBlock]>;
  const auto width =
      static_cast<std::uint32_t>(extents[1] * extents[2] == 1 ? kMaxThreadsPerBlock : extents[0]);
  const auto height =
      static_cast<std::uint32_t>(extents[2] == 1 ? kMaxThreadsPerBlock : extents[1]);
  const auto [table, is_new] = tables.try_emplace(width << 16 | height);
  for (std::uint32_t thread = 0; is_new && thread < kMaxThreadsPerBlock; ++thread) {
    std::ranges::copy(std::array{thread % width, thread / width % height, thread / width / height},
                      table->second[thread]);
  }
  return table->second;
}

std::uint32_t first_lane(abi::LaneSet lanes) {
  return static_cast<std::uint32_t>(std::countr_zero(lanes));
}
std::uint32_t last_lane(abi::LaneSet lanes) {
  return static_cast<std::uint32_t>(std::bit_width(lanes)) - 1;
}

// For an access whose bytes have moved already. Writing them once more, onto themselves, stamps
// them and wakes whoever waits for them.
void meet_stamps(Agent& pipe, AccessMode mode, GmRange range) {
  if (mode == AccessMode::write) {
    Port(the<GlobalMemory>(), pipe, pipe.free_at(), pipe.free_at())
        .write(range.start, to_pointer(range.start), range.bytes);
  } else {
    Stamp latest;
    the<GlobalMemory>().find_stamp(range, pipe.free_at(), latest);
    pipe.advance_to(latest.time);
  }
}

// Stamps are for whole blocks of 32 bytes. This joins ranges for as long as they leave none out.
class Blocks {
 public:
  template <typename Take>
  void add(GmRange range, Take take) {
    const std::uint64_t start = round_down(raw(range.start), kBlockBytes);
    const std::uint64_t end = round_up(raw(range.end()), kBlockBytes);
    if (start > end_ || end < start_) {
      flush(take);
      start_ = end_ = start;
    }
    start_ = std::min(start_, start);
    end_ = std::max(end_, end);
  }
  template <typename Take>
  void flush(Take take) const {
    if (end_ != start_) {
      take(GmRange{GmAddress{start_}, end_ - start_});
    }
  }

 private:
  std::uint64_t start_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace

bool Sweep::try_run(Core& core, ThreadMeter& meter, const abi::Sweep& code, const void* arguments) {
  core_ = &core;
  meter_ = &meter;
  code_ = &code;
  next_block_.fetch_part();
  if (!plan_.make(core, code, arguments)) {
    return false;
  }
  const std::int64_t long_budget = core_->registers().budget;
  const auto turns_within = [&](std::int64_t budget) {
    return budget / std::max(code_->turn_cost, 1U) + 1;
  };
  if (plan_.must_not_pause() && plan_.extents()[abi::kTurnAxis] > turns_within(long_budget)) {
    return false;
  }
  prepare(arguments);
  start_threads();
  next_block_.guess_from(plan_.accesses());
  for (std::int64_t budget = long_budget;;) {
    std::uint32_t last = threads_ - 1;
    while (first_turn_ != 0 && (going_on_[last / kWarpLanes] >> last % kWarpLanes & 1) == 0) {
      --last;
    }
    run_turns(turns_within(budget));
    next_block_.fetch_part();
    price_round();
    next_block_.fetch_part();
    if (!any_goes_on()) {
      core_->shorten_budget(budget_left(budget, last));  // For the scalar code behind the threads.
      return true;
    }
    meter_->charge();
    first_turn_ += turns_;
    std::ranges::fill(once_, 0);
    budget = takes_short_turns(code_->loop_flags, static_cast<std::uint64_t>(first_turn_))
                 ? kShortTurnInstructions
                 : long_budget;
  }
}

bool Sweep::any_goes_on() const {
  return code_->turn != nullptr &&
         std::ranges::any_of(std::span(going_on_).first(warps_), std::identity());
}

// Each turn but the thread's last has ended at the back-edge.
std::int64_t Sweep::budget_left(std::int64_t budget, std::uint32_t thread) const {
  std::int64_t turns = 0;
  for (const Phase& phase : phases_) {
    turns +=
        phase.turns *
        (lanes_of(code_->first_loop_piece, thread / kWarpLanes, phase) >> thread % kWarpLanes & 1);
  }
  return budget - std::max<std::int64_t>(turns - 1, 0) * code_->turn_cost;
}

// ---- The data ----

void Sweep::prepare(const void* arguments) {
  const SweepExtents& extents = plan_.extents();
  threads_ = static_cast<std::uint32_t>(extents[0] * extents[1] * extents[2]);
  warps_ = static_cast<std::uint32_t>(ceil_div(threads_, kWarpLanes));
  values_.resize(code_->common_bytes + std::size_t{threads_} * code_->own_bytes);
  block_ = {arguments, indices_in(extents), values_.data(), values_.data() + code_->common_bytes,
            nullptr};
  first_turn_ = 0;
  once_.assign(std::size_t{warps_} * code_->piece_count, 0);
  Accesses rest = plan_.accesses();
  for (const SweepPart part : kSweepParts) {
    const auto end = std::ranges::find_if(
        rest, [&](const PlannedAccess& access) { return part_of(*code_, access.piece) != part; });
    parts_[raw(part)] = {rest.begin(), end};
    rest = {end, rest.end()};
  }
}

abi::SweptBlock Sweep::block_in_turn(std::int64_t turn, Rows& rows) const {
  for (const PlannedAccess& access : plan_.accesses()) {
    const std::uint64_t address = access.address({}, turn);
    rows[access.number] = access.is_in_gm()
                              ? static_cast<unsigned char*>(to_pointer(GmAddress{address}))
                              : core_->registers().ub + address;
  }
  abi::SweptBlock block = block_;
  block.rows = rows.data();
  return block;
}

void Sweep::start_threads() {
  Rows rows;
  const abi::SweptBlock block = block_in_turn(0, rows);
  in_phases_.resize(code_->loop_piece_count);
  const std::uint32_t whole = threads_ / kWarpLanes;
  const abi::SweepStage stage =
      code_->turn == nullptr && plan_.is_dense(0, whole, 0) ? code_->dense : code_->start;
  LaneSet* const in_turn = in_phases_.data();
  LaneSet* once = once_.data();
  for (std::uint32_t warp = 0; warp < whole; ++warp, once += code_->piece_count) {
    going_on_[warp] = stage(&block, warp * kWarpLanes, ~LaneSet{0}, in_turn, once);
  }
  if (const std::uint32_t rest = threads_ % kWarpLanes; rest != 0) {
    going_on_[whole] =
        code_->start(&block, whole * kWarpLanes, (LaneSet{1} << rest) - 1, in_turn, once);
  }
}

void Sweep::run_turns(std::int64_t most) {
  constexpr std::int64_t kMostSharedTurns = 256;
  constexpr std::uint64_t kLeastSharedWarps = 4;
  const std::size_t row_size = std::size_t{code_->loop_piece_count} * warps_;
  const bool shares = is_worth_sharing();
  phases_.clear();
  for (turns_ = 0; turns_ < most && any_goes_on();) {
    const std::int64_t left =
        std::min(most, plan_.extents()[abi::kTurnAxis] - first_turn_) - turns_;
    const auto turns = static_cast<std::uint32_t>(
        shares ? std::clamp<std::int64_t>(left, 1, kMostSharedTurns) : 1);
    in_phases_.resize((phases_.size() + turns) * row_size);
    if (shares) {
      the<Workers>().share(warps_, kLeastSharedWarps, [&](std::uint32_t first, std::uint32_t end) {
        run_warps(first, end, turns);
      });
    } else {
      run_warps(0, warps_, turns);
    }
    const LaneSet* row = &in_phases_[phases_.size() * row_size];
    for (std::uint32_t turn = 0; turn < turns; ++turn, ++turns_, row += row_size) {
      LaneSet* next = &in_phases_[phases_.size() * row_size];
      if (!phases_.empty() && std::equal(next - row_size, next, row)) {
        ++phases_.back().turns;
      } else {
        std::memmove(next, row, row_size * sizeof(LaneSet));
        phases_.push_back({first_turn_ + turns_, 1, static_cast<std::uint32_t>(phases_.size())});
      }
    }
  }
}

// A CPU that takes a few warps has short pieces of memory, so a loop that only waits for memory
// would lose.
bool Sweep::is_worth_sharing() const {
  constexpr std::uint32_t kLeastInstructions = 40;
  abi::ThreadStep turn;
  for (std::uint32_t piece = 0; piece < code_->loop_piece_count; ++piece) {
    add_runs(turn, code_->pieces[code_->first_loop_piece + piece], 1);
  }
  return code_->turn_calls_library == 0 &&
         (turn.instructions >= kLeastInstructions ||
          turn.divisions + turn.functions + turn.periodic_functions != 0) &&
         the<Workers>().are_available();
}

// On any thread. It fills in the rows behind those of the phases.
void Sweep::run_warps(std::uint32_t first, std::uint32_t end, std::uint32_t turns) {
  const std::uint32_t pieces = code_->loop_piece_count;
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    const std::int64_t number = first_turn_ + turns_ + turn;
    Rows rows;
    const abi::SweptBlock block = block_in_turn(number, rows);
    prefetch(first, end, number + 1);
    const abi::SweepStage of_whole_warps =
        plan_.is_dense(first, end, number) ? code_->dense : code_->turn;
    LaneSet* in_turn = &in_phases_[((phases_.size() + turn) * warps_ + first) * pieces];
    for (std::uint32_t warp = first; warp < end; ++warp, in_turn += pieces) {
      const LaneSet lanes = going_on_[warp];
      if (lanes == 0) {
        std::fill_n(in_turn, pieces, 0);
      } else if (const LaneSet left = (lanes == ~LaneSet{0} ? of_whole_warps : code_->turn)(
                     &block, warp * kWarpLanes, lanes, in_turn, &once_[warp * code_->piece_count]);
                 left != lanes) {
        going_on_[warp] = left;
      }
    }
  }
}

// The warps' part of one turn is short, and the host would notice the stream in it too late.
void Sweep::prefetch(std::uint32_t first_warp, std::uint32_t end_warp, std::int64_t turn) const {
  constexpr std::uint64_t kMostBytes = 512;
  for (const PlannedAccess& access : parts_[raw(SweepPart::in_loop)]) {
    const std::uint64_t start = address_of(access, first_warp * kWarpLanes, turn);
    const std::uint64_t last =
        address_of(access, std::min(end_warp * kWarpLanes, threads_) - 1, turn);
    if (access.is_in_gm()) {
      prefetch_lines(to_pointer(GmAddress{start}), std::min(last - start, kMostBytes));
    }
  }
}

// ---- The time ----

std::span<const Sweep::Phase> Sweep::phases_of(SweepPart part) const {
  static constexpr Phase kOnce;
  return part == SweepPart::in_loop ? std::span(phases_) : std::span<const Phase>(&kOnce, 1);
}

Sweep::LaneSet Sweep::lanes_of(std::uint32_t piece, std::uint32_t warp, const Phase& phase) const {
  const std::uint32_t in_loop = piece - code_->first_loop_piece;
  return in_loop < code_->loop_piece_count
             ? in_phases_[(std::size_t{phase.row} * warps_ + warp) * code_->loop_piece_count +
                          in_loop]
             : once_[warp * code_->piece_count + piece];
}

void Sweep::price_round() {
  const bool clock_moves = reads_later_writes();
  // Other cores run only if the clock moves, and then it is not used.
  static auto& visits = *new Visits;
  const std::uint32_t first_end = end_of_warps_like(0);
  for (std::uint32_t warp = 0; warp < warps_;) {
    const std::uint32_t end = warp == 0 ? first_end : end_of_warps_like(warp);
    const abi::ThreadStep steps = steps_of(warp);
    list_visits(warp, visits);
    for (; warp < end; ++warp) {
      const auto price = [&] {
        price_visits(warp, visits);
        if (plan_.uses_ub()) {
          price_samples_in_ub(warp);
        }
        meter_->warps().close_warp(warp, steps);
      };
      if (clock_moves || needs_log(warp)) {
        replay_warp(warp, clock_moves);
        meter_->warps().close_warp(warp, steps);
      } else if (plan_.warp_shift() != 0 && warp + 1 < end) {
        warp +=
            meter_->warps().price_with_followers(warp, end - warp - 1, plan_.warp_shift(), price);
      } else {
        price();
      }
    }
  }
  next_block_.fetch_part();
  for (const PlannedAccess& access : plan_.accesses()) {
    if (!clock_moves && access.writes() && access.is_in_gm()) {
      stamp_writes(access, first_end == warps_);
    }
  }
}

// Another core may be ahead in time. A thread that reads what it wrote waits, with all after it.
bool Sweep::reads_later_writes() const {
  SweepExtents extents = plan_.extents();
  extents[abi::kTurnAxis] = std::max(turns_, 1U);
  Stamp latest;
  for (const PlannedAccess& access : plan_.accesses()) {
    if (!access.writes() && access.is_in_gm()) {
      access.for_each_stretch(extents, first_turn_, [&](GmRange range) {
        the<GlobalMemory>().find_stamp(range, core_->agent(Pipe::vector).free_at(), latest);
      });
    }
  }
  return static_cast<bool>(latest);
}

// Inlined, its result would be copied in wider pieces than it was just written in, which stalls.
[[gnu::noinline]] abi::ThreadStep Sweep::steps_of(std::uint32_t warp) const {
  abi::ThreadStep total;
  for (std::uint32_t piece = 0; piece < code_->piece_count; ++piece) {
    std::uint32_t runs = 0;
    for (const Phase& phase : phases_of(part_of(*code_, piece))) {
      runs += lanes_of(piece, warp, phase) != 0 ? phase.turns : 0;
    }
    add_runs(total, code_->pieces[piece], runs);
  }
  return total;
}

bool Sweep::needs_log(std::uint32_t warp) const {
  if (plan_.needs_log()) {
    return true;
  }
  for (const auto [one, other] : plan_.pieces_of_one_place()) {
    for (const Phase& phase : phases_of(part_of(*code_, one))) {
      if (lanes_of(one, warp, phase) != lanes_of(other, warp, phase)) {
        return true;
      }
    }
  }
  // Lanes that part use up their samples of UB at different places.
  if (!plan_.uses_ub() || ThreadMeter::ub_samples_in(warp) == 0) {
    return false;
  }
  LaneSet sampled = 0;
  for (const PlannedAccess& access : plan_.accesses()) {
    for (const Phase& phase : phases_of(part_of(*code_, access.piece))) {
      const LaneSet lanes = access.is_in_gm() ? 0 : lanes_of(access.piece, warp, phase);
      if (lanes != 0 && sampled != 0 && lanes != sampled) {
        return true;
      }
      sampled |= lanes;
    }
  }
  return false;
}

// Those that follow it, and in which the same lanes run the same pieces.
std::uint32_t Sweep::end_of_warps_like(std::uint32_t warp) const {
  std::uint32_t end = warps_;
  const auto compare = [&](const LaneSet* row, std::uint32_t pieces) {
    const LaneSet* own = row + warp * pieces;
    const LaneSet* last = row + (end - 1) * pieces;
    if (!std::equal(own, last, own + pieces)) {
      end = warp + 1 + (std::mismatch(own, last, own + pieces).first - own) / pieces;
    }
  };
  compare(once_.data(), code_->piece_count);
  for (auto phase = phases_.begin(); phase != phases_.end() && end != warp + 1; ++phase) {
    compare(&in_phases_[std::size_t{phase->row} * warps_ * code_->loop_piece_count],
            code_->loop_piece_count);
  }
  return end;
}

// Those to GM. A log has the instructions that its first lane takes part in, then those that the
// next one is the first to make, and so on.
void Sweep::list_visits(std::uint32_t warp, Visits& visits) const {
  static auto& by_first_lane = *new std::array<std::vector<Visits::Origin>, kWarpLanes>;
  visits.origins.clear();
  visits.even.clear();
  const auto add = [&](const Visits::Origin& origin, LaneSet lanes) {
    const PlannedAccess& access = *origin.access;
    // In place, as the host stalls when it copies what it has just written in smaller pieces.
    visits.origins.emplace_back() = {&access, origin.phase, origin.first_lane};
    visits.even.emplace_back() = {access.origin.mode,
                                  access.origin.how,
                                  access.instruction_bytes,
                                  0,
                                  static_cast<std::uint64_t>(access.steps[0]),
                                  access.steps[abi::kTurnAxis],
                                  lanes >> origin.first_lane,
                                  static_cast<std::uint32_t>(std::popcount(lanes))};
  };
  LaneSet later = 0;
  for (const SweepPart part : kSweepParts) {
    for (const Phase& phase :
         parts_[raw(part)].empty() ? std::span<const Phase>() : phases_of(part)) {
      for (const PlannedAccess& access : parts_[raw(part)]) {
        const LaneSet lanes = access.is_in_gm() && access.instruction_bytes != 0
                                  ? lanes_of(access.piece, warp, phase)
                                  : 0;
        if ((lanes & 1) != 0) {
          add({&access, &phase, 0}, lanes);
        } else if (lanes != 0) {
          by_first_lane[first_lane(lanes)].push_back({&access, &phase, first_lane(lanes)});
          later |= lanes & -lanes;
        }
      }
    }
  }
  for (; later != 0; later &= later - 1) {
    for (const Visits::Origin& origin : by_first_lane[first_lane(later)]) {
      add(origin, lanes_of(origin.access->piece, warp, *origin.phase));
    }
    by_first_lane[first_lane(later)].clear();
  }
}

void Sweep::price_visits(std::uint32_t warp, Visits& visits) {
  for (std::size_t start = 0, end = 0; start < visits.origins.size(); start = end) {
    // These alternate. Single turns need no such care, and go together.
    const Visits::Origin& first = visits.origins[start];
    const std::uint32_t turns = first.phase->turns;
    for (; end < visits.origins.size(); ++end) {
      const auto& [access, phase, lane] = visits.origins[end];
      if (turns == 1 ? phase->turns != 1 : phase != first.phase || lane != first.first_lane) {
        break;
      }
      visits.even[end].address = address_of(*access, warp * kWarpLanes + lane, phase->first_turn);
    }
    if (plan_.has_even_lanes()) {
      meter_->warps().price(std::span(visits.even).subspan(start, end - start), turns, warp);
      continue;
    }
    for (std::uint32_t turn = 0; turn < turns; ++turn) {
      for (const auto& [access, phase, lane] :
           std::span(visits.origins).subspan(start, end - start)) {
        price_lane_by_lane(*access, warp, phase->first_turn + turn,
                           lanes_of(access->piece, warp, *phase));
      }
    }
  }
}

void Sweep::price_samples_in_ub(std::uint32_t warp) {
  std::uint32_t samples = ThreadMeter::ub_samples_in(warp);
  for (const SweepPart part : kSweepParts) {
    for (const Phase& phase : phases_of(part)) {
      for (std::uint32_t turn = 0; turn < phase.turns && samples != 0; ++turn) {
        for (const PlannedAccess& access : parts_[raw(part)]) {
          const LaneSet lanes =
              access.is_in_gm() || samples == 0 ? 0 : lanes_of(access.piece, warp, phase);
          samples -= lanes != 0 ? 1 : 0;
          price_lane_by_lane(access, warp, phase.first_turn + turn, lanes);
        }
      }
    }
  }
}

void Sweep::price_lane_by_lane(const PlannedAccess& access, std::uint32_t warp, std::int64_t turn,
                               LaneSet lanes) {
  if (lanes == 0) {
    return;
  }
  WarpAccess whole{access.origin, 0, {}};
  whole.first.bytes = access.instruction_bytes;
  for (; lanes != 0; lanes &= lanes - 1) {
    whole.lane_addresses[whole.lanes++] =
        address_of(access, warp * kWarpLanes + first_lane(lanes), turn);
  }
  meter_->warps().price(whole, warp, core_->agent(Pipe::vector).free_at());
}

void Sweep::replay_warp(std::uint32_t warp, bool with_stamps) {
  for (std::uint32_t thread = warp * kWarpLanes;
       thread < std::min(threads_, (warp + 1) * kWarpLanes); ++thread) {
    replay_thread(thread, with_stamps);
  }
  meter_->warps().price_log(warp, core_->agent(Pipe::vector).free_at());
}

// Tells the log what the thread would have, had it run alone.
void Sweep::replay_thread(std::uint32_t thread, bool with_stamps) {
  Agent& pipe = core_->agent(Pipe::vector);
  WarpLog& log = meter_->warps().log();
  const std::uint32_t warp = thread / kWarpLanes;
  const LaneSet lane = LaneSet{1} << thread % kWarpLanes;
  std::uint32_t ub_samples = ThreadMeter::ub_samples_in(warp);
  const auto replay = [&](SweepPart part, const Phase& phase, std::int64_t turn) {
    for (const PlannedAccess& access : parts_[raw(part)]) {
      if ((lanes_of(access.piece, warp, phase) & lane) == 0 ||
          (!access.is_in_gm() && ub_samples == 0)) {
        continue;
      }
      ub_samples -= access.is_in_gm() ? 0 : 1;
      LaneAccess made = access.origin;
      made.address = address_of(access, thread, turn);
      log.note(made);
      if (with_stamps && access.is_in_gm()) {
        meet_stamps(pipe, access.origin.mode, {GmAddress{made.address}, made.bytes});
      }
    }
  };
  const auto move = [&](abi::LoopMove how) {
    if (code_->notes_loop_moves != 0) {
      log.note(how);
    }
  };
  log.enter_lane(thread % kWarpLanes);
  replay(SweepPart::before_loop, {}, 0);
  move(abi::LoopMove::enters);
  for (const Phase& phase : phases_) {
    for (std::uint32_t turn = 0; turn < phase.turns; ++turn) {
      replay(SweepPart::in_loop, phase, phase.first_turn + turn);
      move(abi::LoopMove::turns);
    }
  }
  move(abi::LoopMove::leaves);
  replay(SweepPart::behind_loop, {}, 0);
  log.leave_lane();
  if (with_stamps && (going_on_[warp] & lane) != 0) {
    the<Scheduler>().pace(core_->now());
  }
}

void Sweep::stamp_writes(const PlannedAccess& access, bool warps_are_alike) {
  Agent& pipe = core_->agent(Pipe::vector);
  const auto stamp = [&](GmRange range) { meet_stamps(pipe, AccessMode::write, range); };
  Blocks written;
  // Lanes that lie so close leave out no block between them.
  const auto step = static_cast<std::uint64_t>(access.steps[0]);
  const bool is_dense = plan_.has_even_lanes() && step < access.origin.bytes + kBlockBytes;
  for (const Phase& phase : phases_of(part_of(*code_, access.piece))) {
    const bool is_one_run = is_dense && access.rows_join && warps_are_alike &&
                            lanes_of(access.piece, 0, phase) == ~LaneSet{0};
    // Only such steps move all blocks alike.
    const std::int64_t turn_step = access.steps[abi::kTurnAxis];
    const std::uint32_t repeats = turn_step % std::int64_t{kBlockBytes} == 0 ? phase.turns : 1;
    const auto repeat = [&](GmRange range) {
      for (std::uint32_t turn = 0; turn < repeats; ++turn) {
        written.add({range.start + static_cast<std::uint64_t>(turn_step * turn), range.bytes},
                    stamp);
      }
    };
    for (std::int64_t turn = phase.first_turn; turn < phase.first_turn + phase.turns;
         turn += repeats) {
      Blocks in_turn;
      for (std::uint32_t warp = 0; warp < warps_; ++warp) {
        const auto add = [&](std::uint32_t first, std::uint32_t last) {
          in_turn.add({GmAddress{address_of(access, first, turn)},
                       (last - first) * step + access.origin.bytes},
                      repeat);
        };
        std::uint32_t end = is_one_run ? warps_ : warp;
        while (is_dense && access.rows_join && end < warps_ &&
               lanes_of(access.piece, end, phase) == ~LaneSet{0}) {
          ++end;
        }
        if (end != warp) {
          add(warp * kWarpLanes, end * kWarpLanes - 1);
          warp = end - 1;
          continue;
        }
        for (LaneSet lanes = lanes_of(access.piece, warp, phase); lanes != 0;) {
          const LaneSet rest = lanes & (is_dense ? lanes + (lanes & -lanes) : lanes - 1);
          add(warp * kWarpLanes + first_lane(lanes), warp * kWarpLanes + last_lane(lanes ^ rest));
          lanes = rest;
        }
      }
      in_turn.flush(repeat);
    }
  }
  written.flush(stamp);
}

}  // namespace shmsim::simt
