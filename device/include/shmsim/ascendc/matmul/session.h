// What a Matmul object remembers between its calls, and how each call reaches the cube unit.
#pragma once

#include "shmsim/ascendc/matmul/server.h"

namespace shmsim::ascendc::matmul {

enum class Role : uint8_t {
  idle,     // The work is another core's.
  direct,   // On a cube core that runs the program's calls itself.
  partner,  // The same, in step with vector cores that make the same calls.
  client,   // On a vector core.
};

// The staging buffers of one object.
enum Staged : uint8_t { kStagedA, kStagedB, kStagedScalesA, kStagedScalesB, kStagedBias, kStagedC };
inline constexpr uint32_t kStagedPerObject = kStagedC + 1;
static_assert(kMostObjects * kStagedPerObject <= kStagingBuffers);

template <Role kRole>
class Session {
 public:
  __aicore__ Job& job() { return letter_.job; }
  __aicore__ const Tile& tile() const { return tile_; }
  __aicore__ uint8_t sub_block() const { return sub_block_; }
  __aicore__ void set_sub_block(uint8_t index) { sub_block_ = index; }
  __aicore__ void set_workspace(Operand workspace) { workspace_ = workspace; }

  __aicore__ void enrol(uint32_t object) {
    letter_.object = object;
    sub_block_ = get_subblockid();
  }

  // The job has its types and its tiling.
  __aicore__ void open(bool is_joint) {
    letter_.is_joint = is_joint;
    restart();
    if constexpr (kRunsHere) {
      if (job().tiling.baseK != 0) {
        check_tiling(job());
        reserve_l1(job());
        claim_buffers(nullptr);
      }
    }
  }

  // The next Iterate starts at the first tile.
  __aicore__ void restart() {
    walk_ = {};
    is_walking_ = false;
  }

  __aicore__ void set_hf32(bool enabled, bool ties_toward_zero) {
    letter_.uses_hf32 = enabled;
    letter_.hf32_ties_toward_zero = ties_toward_zero;
    if constexpr (kRunsHere) {
      AscendC::SetHF32Mode(enabled);
      AscendC::SetHF32TransMode(ties_toward_zero);
    }
  }

  // A tensor in UB is read now, as the program may reuse it before the product runs.
  __aicore__ void set_input(Staged which, Operand from, uint32_t bytes, bool by_depth) {
    Input& input = input_of(which);
    input = {from, input.format, true, by_depth, in_ub(from), bytes};
    restart();
    if (!input.from_ub) {
      return;
    }
    if constexpr (kRole == Role::client) {
      input.at = staging_buffer(letter_.object * kStagedPerObject + which);
      copies_[which] = {from, 0};
      update_copy(which);
    } else if constexpr (kRunsHere) {
      refuse("gives a Matmul a tensor in UB, which only one that serves vector cores can read");
    }
  }

  __aicore__ bool iterate(bool accumulates) {
    if (!next_tile()) {
      return false;
    }
    await(send({Command::multiply, tile_, {}, accumulates}));
    holds_tile_ = true;
    return true;
  }

  __aicore__ bool iterate_into(Operand sums, bool accumulates) {
    constexpr uint8_t kPassesUnit = 3;
    if (!next_tile()) {
      return false;
    }
    if constexpr (kRunsHere) {
      resume();
      engine_.multiply_into(job(), tile_, accumulates, sums,
                            job().sets_unit_flags ? kPassesUnit : 0);
    }
    return true;
  }

  // Tiles on their way to UB are all computed ahead if there is a workspace to keep them in, and
  // otherwise as they are asked for. Further calls only count the tiles off.
  __aicore__ bool iterate_ahead(bool accumulates, bool ends_in_ub) {
    Tile counted;
    if (is_walking_ && is_ahead_) {
      return is_walking_ = walk_.advance(job(), counted);
    }
    begin();
    is_walking_ = walk_.advance(job(), counted);
    ahead_ = {job(), {}, {}, {}, accumulates, false};
    const uint32_t tiles = count_tiles(job());
    if (workspace_.address != 0 && ends_in_ub && !letter_.is_joint && !accumulates) {
      ahead_.next = workspace_;
      ahead_.is_kept = true;
      ahead_.ticket =
          before(send({Command::run_in_turn, {}, {workspace_, true, true}}, tiles), tiles);
    }
    is_ahead_ = tiles != 0;
    return is_ahead_;
  }

  // Makes the next tile of iterate_ahead the current one.
  __aicore__ void take_tile() {
    if (!is_ahead_) {
      if (tile_.m == 0 && kRole != Role::idle) {
        refuse("calls GetTensorC before any Iterate");
      }
      return;
    }
    if (!ahead_.walk.advance(ahead_.job, tile_)) {
      refuse("calls GetTensorC for more tiles than the {} that Iterate has made",
             count_tiles(ahead_.job));
    }
    kept_ = ahead_.next;
    ahead_.next.address += tile_bytes({{}, true, true});
    ahead_.ticket = before(ahead_.ticket, -1);
  }

  __aicore__ Operand kept_tile() {
    if (!is_ahead_ || !ahead_.is_kept) {
      refuse(
          "asks GetTensorC for a tile in the workspace, which needs a C in VECIN, SetWorkspace "
          "and Iterate<false>");
    }
    await(ahead_.ticket);
    return kept_;
  }

  // `also` is in GM, if there is one. One request writes both, as another client may use L0C
  // between two.
  __aicore__ void get_tile(Target target, bool waits, const Target& also = {}) {
    if (is_ahead_ && in_ub(target.at)) {
      target.sequential = true;
      if (ahead_.is_kept && also.at.address == 0) {
        return copy_in(target.at, kept_tile(), tile_bytes(target), waits);
      }
    }
    const Request request = {is_ahead_ ? Command::multiply_write : Command::write,
                             tile_,
                             target,
                             ahead_.accumulates,
                             {},
                             also};
    deliver(request, 1, tile_bytes(target), true, waits);
    holds_tile_ = false;
  }

  __aicore__ void run(const Target& target, bool waits) {
    begin();
    const TCubeTiling& t = job().tiling;
    const Tile all = {0, 0, 0, t.singleCoreM, t.singleCoreN, t.singleCoreK};
    deliver({Command::run, {}, target}, 1, job().c_bytes(placement_of(job(), all, target).end),
            waits, true);
  }

  __aicore__ void run_batches(const Target& target, const Batches& batches, bool accumulates,
                              bool waits) {
    if (least(batches.a, batches.b) <= 0 || batches.products() % least(batches.a, batches.b) != 0) {
      refuse("multiplies batches of {} and {} matrices; one must be a multiple of the other",
             batches.a, batches.b);
    }
    begin();
    deliver({Command::run_batches, {}, target, accumulates, batches}, batches.loops,
            batch_bytes(target, batches), waits, true);
    ahead_.ticket = before(last_, batches.loops);
    loops_taken_ = 0;
    batches_ = batches;
  }

  __aicore__ void run_batches_to_workspace(const Batches& batches, bool sequential, bool waits) {
    if (workspace_.address == 0 && kRole != Role::idle) {
      refuse("calls IterateNBatch before SetWorkspace, which says where its results go");
    }
    batch_target_ = {workspace_, false, sequential};
    run_batches(batch_target_, batches, false, waits);
  }

  // The results of the next loop of IterateNBatch.
  __aicore__ Operand take_batch() {
    if (loops_taken_ == batches_.loops && kRole != Role::idle) {
      refuse("asks for more batches than the {} that IterateNBatch has made", batches_.loops);
    }
    await(ahead_.ticket = before(ahead_.ticket, -1));
    const int64_t results = batches_.products() / products_per_sum(job(), batches_);
    return past(
        batch_target_.at,
        job().c_bytes(c_batch_layout(job(), batch_target_).offset(loops_taken_++ * results)));
  }

  __aicore__ void get_batch(Operand to) {
    const Operand from = take_batch();
    copy_in(to, from, batch_bytes({{}, true, true}, batches_), true);
  }

  // Each wait is for the oldest asynchronous call that has asked for one, or else for all calls.
  __aicore__ void expect_wait() {
    if (expected_waits_ - waits_ == kMostWaits) {
      refuse(
          "has {} asynchronous Matmul calls that it has not waited for, which overflows the "
          "counter of their flag",
          kMostWaits + 1);
    }
    waited_for_[expected_waits_++ % kMostWaits] = last_;
  }
  __aicore__ void wait() {
    await(waits_ == expected_waits_ ? last_ : waited_for_[waits_++ % kMostWaits]);
  }

  __aicore__ void end() {
    restart();
    if constexpr (kRunsHere) {
      settle_buffers();
    } else if (holds_tile_) {
      send({Command::release});
    }
    holds_tile_ = is_ahead_ = false;
  }

 private:
  static constexpr bool kRunsHere = kRole == Role::direct || kRole == Role::partner;
  static constexpr uint32_t kMostWaits = 15;

  struct Copy {
    Operand from = {};
    int64_t bytes = 0;
  };

  // An asynchronous Iterate. The program may go on to set up the next one.
  struct Ahead {
    Job job;
    Walk walk;
    Operand next = {};
    Ticket ticket = {};  // Of the current tile.
    bool accumulates = false;
    bool is_kept = false;  // In the workspace.
  };

  static constexpr Ticket before(Ticket ticket, int64_t replies) {
    return static_cast<Ticket>(static_cast<uint64_t>(ticket) - replies);
  }

  __aicore__ Input& input_of(Staged which) {
    Factor& factor = job().factors[which % 2];
    return which == kStagedBias ? job().bias : which <= kStagedB ? factor.values : factor.scales;
  }

  // Copies an input out of UB, unless enough of it has been for the shapes as they now are.
  __aicore__ void update_copy(Staged which) {
    const Input& input = input_of(which);
    if (!input.from_ub) {
      return;
    }
    const Side side = static_cast<Side>(which % 2);
    const Factor& factor = job().factors[side];
    const int64_t bytes =
        factor.layout != LayoutMode::NONE ? input.ub_bytes
        : which == kStagedBias ? int64_t{job().tiling.singleCoreN} * bits_of(job().bias_type) / 8
        : which <= kStagedB    ? span_bytes(factor, job().own(side), stride_of(job(), side))
                               : scale_span_bytes(job(), side);
    const int64_t held = input.ub_bytes != 0 ? least(bytes, input.ub_bytes) : bytes;
    if (held > copies_[which].bytes) {
      await(last_);
      stage(input.at, copies_[which].from, held);
      copies_[which].bytes = held;
    }
  }

  __aicore__ void begin() {
    restart();
    is_ahead_ = holds_tile_ = false;
    if constexpr (kRole != Role::idle) {
      const Job& all = job();
      check_tiling(all);
      for (const Factor& factor : all.factors) {
        if (!factor.values.is_set && factor.copy == nullptr) {
          refuse("starts a Matmul before both SetTensorA and SetTensorB");
        }
        if ((all.is_scaled() || factor.is_sparse) && !factor.scales.is_set) {
          refuse(factor.is_sparse
                     ? "starts a sparse Matmul before SetSparseIndex"
                     : "starts an MX Matmul before both SetTensorScaleA and SetTensorScaleB");
        }
      }
      ++letter_.version;
    }
    if constexpr (kRole == Role::client) {
      for (uint8_t which = 0; which < kStagedC; ++which) {
        update_copy(static_cast<Staged>(which));
      }
    }
  }

  __aicore__ bool next_tile() {
    if (!is_walking_ || is_ahead_) {
      begin();
    }
    is_walking_ = kRole != Role::idle && walk_.advance(job(), tile_);
    return is_walking_;
  }

  __aicore__ const Job& running() const { return is_ahead_ ? ahead_.job : letter_.job; }

  __aicore__ int64_t tile_bytes(const Target& target) const {
    return running().c_bytes(placement_of(running(), tile_, target).end);
  }

  __aicore__ int64_t batch_bytes(const Target& target, const Batches& batches) {
    const BatchLayout layout = c_batch_layout(job(), target);
    const int64_t results = batches.products() / products_per_sum(job(), batches);
    const int64_t rows_after_first = layout.stride == 0 ? 0 : job().tiling.singleCoreM - 1;
    return job().c_bytes(layout.offset(results - 1) + layout.step +
                         rows_after_first * layout.stride);
  }

  __aicore__ void resume() {
    engine_.resume(running(), resumed_ != letter_.version);
    resumed_ = letter_.version;
  }

  __aicore__ Ticket send(const Request& request, uint32_t replies = 1) {
    if constexpr (kRole == Role::client) {
      Letter letter = letter_;
      letter.request = request;
      letter.job = running();
      last_ = post_request(&letter, sizeof letter, replies);
    } else if constexpr (kRunsHere) {
      Request own = request;
      bool answers[2] = {};
      for (int32_t client = 0; kRole == Role::partner && client < 2; ++client) {
        Letter theirs;
        answers[client] = take_request(&theirs, sizeof theirs, client) != kNoClient;
      }
      own.target.is_split = in_ub(own.target.at) && letter_.is_joint;
      own.target.second_address = own.target.at.address;
      resume();
      carry_out(engine_, running(), own, [&] {
        for (int32_t client = 0; client < 2; ++client) {
          answers[client] ? reply(client) : void();
        }
      });
    }
    return last_;
  }

  __aicore__ static void await(Ticket ticket) {
    if constexpr (kRole == Role::client) {
      await_reply(ticket);
    }
  }

  // Sends a request that writes the first `bytes` of its target. On dav-2201 results reach UB
  // through GM.
  __aicore__ void deliver(Request request, uint32_t replies, int64_t bytes, bool waits,
                          bool waits_for_copy) {
    Target& target = request.target;
    const Operand to = target.at;
    target.sub_block = sub_block_;
    if (kRole != Role::idle && running().needs_scale() && !running().has_scale &&
        !running().column_scales.is_set) {
      complain("gets a quantised result from a Matmul before SetQuantScalar or SetQuantVector");
    }
    if (in_ub(to) && kRole == Role::client) {
      if (target.atomic != AtomicKind::none) {
        refuse("asks a Matmul for an atomic result in UB; only GM has atomics");
      }
      if (letter_.is_joint && kArch != 3510) {
        refuse(
            "asks for a result in UB from a Matmul whose A and B are shared; on dav-2201 it can "
            "only go to GM");
      }
      order(PIPE_MTE2, PIPE_MTE3);
      if constexpr (kArch == 3510) {
        order(PIPE_V, PIPE_MTE3);
        return await(send(request, replies));
      }
      target.at = staging_buffer(letter_.object * kStagedPerObject + kStagedC);
      await(send(request, replies));
      return copy_in(to, target.at, bytes, waits_for_copy);
    }
    const Ticket ticket = send(request, replies);
    if (waits) {
      await(ticket);
    }
  }

  // An asynchronous copy is ordered like any other on MTE2, by the program. On dav-3510 it stands
  // for a Fixpipe, which the program cannot order.
  __aicore__ static void copy_in(Operand to, Operand from, int64_t bytes, bool waits) {
    if (kRole != Role::client || bytes <= 0) {
      return;
    }
    order(PIPE_V, PIPE_MTE2);
    order(PIPE_MTE3, PIPE_MTE2);
    copy_padded_in(to, from, {1, static_cast<uint32_t>(bytes), 0, 0},
                   {0, 1, 0, 0, false, PaddingMode::Normal});
    if (waits || kArch == 3510) {
      order(PIPE_MTE2, PIPE_S);
    }
  }

  Letter letter_;
  Engine engine_;
  uint32_t resumed_ = 0;
  Walk walk_;
  Tile tile_;
  bool is_walking_ = false;
  bool holds_tile_ = false;
  bool is_ahead_ = false;
  uint8_t sub_block_ = 0;
  Ticket last_ = {};
  Ticket waited_for_[kMostWaits] = {};
  uint32_t expected_waits_ = 0;
  uint32_t waits_ = 0;
  Copy copies_[kStagedC];
  Operand workspace_ = {};
  Ahead ahead_;
  Operand kept_ = {};
  Target batch_target_;
  Batches batches_ = {1, 1, 0};
  int32_t loops_taken_ = 0;
};

}  // namespace shmsim::ascendc::matmul
