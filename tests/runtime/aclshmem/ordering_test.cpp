// Barriers, signals and the completion of each engine.
#include <functional>

#include "shmemi_host_def.h"
#include "tests/runtime/aclshmem/kernels.h"
#include "utils/prof/shmemi_prof.h"

namespace shmsim::test {
namespace {

// The last PE is late: it writes a number for the others only after each of them has said that it
// is about to make the call. They must find the number when the call returns.
class LatePe {
 public:
  explicit LatePe(Pe& pe)
      : pe_(pe),
        coming_(pe.symmetric<int32_t>(kLineWords)),
        numbers_(pe.symmetric<int32_t>(kRounds * kLineWords)) {}

  void check(const char* name, const std::function<void()>& call) {
    int32_t* number = numbers_.data() + ++round_ * kLineWords;
    const int late = pe_.count() - 1;
    if (pe_.id() == late) {
      aclshmem_signal_wait_until(coming_.data(), ACLSHMEM_CMP_GE, round_ * late);
      Buffer<int32_t>(number, 1).write({round_});
    } else {
      aclshmemx_signal_op_on_stream(coming_.data(), 1, ACLSHMEM_SIGNAL_ADD, late, pe_.stream());
      pe_.wait();
    }
    call();
    pe_.wait();
    EXPECT_EQ(aclshmem_int32_g(number, late), round_) << name;
  }

 private:
  static constexpr int kRounds = 32;

  Pe& pe_;
  Buffer<int32_t> coming_;
  Buffer<int32_t> numbers_;
  int round_ = 0;
};

#define CHECK_WAITS(...) late.check(#__VA_ARGS__, [&] { __VA_ARGS__; })

aclshmem_team_t team_of_all(const Pe& pe) {
  aclshmem_team_t team = ACLSHMEM_TEAM_INVALID;
  EXPECT_EQ(aclshmem_team_split_strided(ACLSHMEM_TEAM_WORLD, 0, 1, pe.count(), &team), 0);
  return team;
}

SHMSIM_TEST(Barriers, OfTheHostWaitForALatePe, pes(3).engines(ACLSHMEM_DATA_OP_ROCE)) {
  LatePe late(pe);
  const aclshmem_team_t team = team_of_all(pe);
  void* block = nullptr;
  CHECK_WAITS(aclshmem_barrier_all());
  CHECK_WAITS(aclshmem_barrier(team));
  CHECK_WAITS(aclshmem_sync_all());
  CHECK_WAITS(aclshmem_sync(team));
  CHECK_WAITS(aclshmemx_barrier_all_on_stream(pe.stream()));
  CHECK_WAITS(aclshmemx_barrier_on_stream(team, pe.stream()));
  CHECK_WAITS(aclshmemx_handle_wait({team}, pe.stream()));
  CHECK_WAITS(aclshmemi_control_barrier_all());
  CHECK_WAITS(block = aclshmem_malloc(64));
  CHECK_WAITS(aclshmem_free(block));
  CHECK_WAITS(aclshmem_calloc(8, 8));
  CHECK_WAITS(aclshmem_align(64, 8));
  CHECK_WAITS(aclshmem_malloc(0));
}

ACLSHMEM_GLOBAL void mixed_barrier(int form, aclshmem_team_t team, uint64_t ffts) {
  util_set_ffts_config(ffts);
  switch (form) {
    case 0:
      return aclshmem_barrier_all();
    case 1:
      return aclshmem_barrier(team);
    case 2:
      return aclshmemx_barrier_all_vec();
    case 3:
      return aclshmemx_barrier_vec(team);
    default:
      return aclshmemi_barrier(team);
  }
}

ACLSHMEM_GLOBAL_VECTOR void rdma_barrier(int form, aclshmem_team_t handle) {
  aclshmemx_team_t* team = aclshmemi_get_state()->team_pools[handle];
  switch (form) {
    case 0:
      return aclshmemx_roce_barrier_all();
    case 1:
      return aclshmemx_roce_barrier_all(scratch<char>(), 0);
    case 2:
      return aclshmemx_roce_sync_all();
    case 3:
      return aclshmemx_roce_sync_all(scratch<char>(), 0);
    case 4:
      aclshmemx_roce_barrier(team);
      break;
    case 5:
      aclshmemx_roce_barrier(team, scratch<char>(), 0);
      break;
    case 6:
      aclshmemx_roce_sync(team);
      break;
    default:
      aclshmemx_roce_team_sync(team, scratch<char>(), 0);
  }
}

SHMSIM_TEST(Barriers, OfKernelsWaitForALatePe, pes(3).engines(ACLSHMEM_DATA_OP_ROCE)) {
  LatePe late(pe);
  const aclshmem_team_t team = team_of_all(pe);
  for (int form = 0; form < 8; ++form) {
    SCOPED_TRACE(form);
    CHECK_WAITS(
        mixed_barrier<<<pe.id() + 1, nullptr, pe.stream()>>>(form, team, util_get_ffts_config()));
    CHECK_WAITS(rdma_barrier<<<1, nullptr, pe.stream()>>>(form, team));
  }
  CHECK_WAITS(pe.id() == 0 ? aclshmem_barrier_all()
                           : mixed_barrier<<<2, nullptr, pe.stream()>>>(0, team, 1));
}

ACLSHMEM_GLOBAL_VECTOR void pass_round(__gm__ int32_t* even, __gm__ int32_t* odd, int rounds,
                                       uint64_t ffts) {
  util_set_ffts_config(ffts);
  const int core = AscendC::GetBlockIdx();
  const int next_core = (core + 1) % AscendC::GetBlockNum();
  for (int round = 0; round < rounds; ++round) {
    aclshmem_int32_put_nbi((round % 2 ? even : odd) + next_core * kLineWords,
                           (round % 2 ? odd : even) + core * kLineWords, 1, right_pe());
    aclshmemx_barrier_all_vec();
  }
}

SHMSIM_TEST(Barriers, CompleteEveryCoresPuts, pes(4)) {
  constexpr int kCores = 5;
  constexpr int kRounds = 6;
  std::vector<int32_t> tokens(kCores * kLineWords);
  for (int core = 0; core < kCores; ++core) {
    tokens[core * kLineWords] = 100 * pe.id() + core;
  }
  const auto even = pe.symmetric(tokens);
  const auto odd = pe.symmetric<int32_t>(tokens.size());
  pass_round<<<kCores, nullptr, pe.stream()>>>(even.data(), odd.data(), kRounds,
                                               util_get_ffts_config());
  pe.wait();
  for (int core = 0; core < kCores; ++core) {
    EXPECT_EQ(even.read()[(core + kRounds) % kCores * kLineWords],
              100 * ((pe.id() + 2 * 4 - kRounds) % 4) + core);
  }
}

ACLSHMEM_GLOBAL_VECTOR void describe_team(aclshmem_team_t team, __gm__ int32_t* facts) {
  facts[0] = aclshmem_team_my_pe(team);
  facts[1] = aclshmem_team_n_pes(team);
  facts[2] = aclshmem_team_pe_mapping(team, 1);
  facts[3] = aclshmem_team_translate_pe(ACLSHMEM_TEAM_WORLD, 3, team);
}

SHMSIM_TEST(Teams, LookTheSameFromKernels, pes(4)) {
  aclshmem_team_t odd = 0;
  ASSERT_EQ(aclshmem_team_split_strided(ACLSHMEM_TEAM_WORLD, 1, 2, 2, &odd), 0);
  const auto facts = pe.device<int32_t>(4);
  describe_team<<<1, nullptr, pe.stream()>>>(odd, facts.data());
  pe.wait();
  EXPECT_EQ(facts.read(), pe.id() % 2 ? (std::vector<int32_t>{pe.id() / 2, 2, 3, 1})
                                      : std::vector<int32_t>(4, -1));
}

constexpr uint32_t kBytes = 4096;

enum class Finish {
  nothing,
  quiet,
  sdma_quiet,
  sdma_notify,
  sdma_notify_by_tensor,
  rdma_quiet,
  rdma_barrier
};

ACLSHMEM_GLOBAL_VECTOR void send(GM_ADDR inbox, GM_ADDR outbox, __gm__ int32_t* ready,
                                 Finish finish) {
  aclshmem_putmem_nbi(inbox, outbox, kBytes, right_pe());
  switch (finish) {
    case Finish::nothing:
      return;
    case Finish::sdma_notify:
      return aclshmemx_sdma_notify_record(scratch<char>(), 64, 0);
    case Finish::sdma_notify_by_tensor:
      return aclshmemx_sdma_notify_record(scratch_tensor<char>(64), 0);
    case Finish::rdma_barrier:
      return aclshmemx_roce_barrier_all();
    case Finish::quiet:
      aclshmem_quiet();
      break;
    case Finish::sdma_quiet:
      aclshmemx_sdma_quiet(scratch<char>(), 64, 0);
      break;
    case Finish::rdma_quiet:
      aclshmemx_roce_quiet(right_pe(), scratch<char>(), 0);
  }
  aclshmemx_signal_op(ready, 1, ACLSHMEM_SIGNAL_SET, right_pe());
}

// `await(ready)` queues whatever else the receiver needs before it reads.
void check_arrival(Pe& pe, Finish finish, const std::function<void(int32_t*)>& await) {
  auto* memory = static_cast<uint8_t*>(aclshmem_calloc(3, kBytes));
  const Buffer<uint8_t> inbox(memory, kBytes);
  const Buffer<uint8_t> outbox(memory + kBytes, kBytes);
  auto* ready = reinterpret_cast<int32_t*>(memory + 2 * kBytes);
  outbox.write(pattern(pe.id(), kBytes));
  send<<<1, nullptr, pe.stream()>>>(inbox.data(), outbox.data(), ready, finish);
  await(ready);
  pe.wait();
  EXPECT_TRUE(inbox.read() == pattern(pe.left(), kBytes)) << "finish " << static_cast<int>(finish);
  aclshmem_free(memory);
}

void check_signalled_arrival(Pe& pe, Finish finish) {
  check_arrival(pe, finish, [&](int32_t* ready) {
    aclshmemx_signal_wait_until_on_stream(ready, ACLSHMEM_CMP_EQ, 1, pe.stream());
  });
}

SHMSIM_TEST(Completion, OfMteIsTheQuiet, pes(3)) { check_signalled_arrival(pe, Finish::quiet); }

SHMSIM_TEST(Completion, OfSdmaIsItsQuietOrANotify, pes(3).engines(ACLSHMEM_DATA_OP_SDMA)) {
  check_signalled_arrival(pe, Finish::sdma_quiet);
  for (const Finish finish : {Finish::sdma_notify, Finish::sdma_notify_by_tensor}) {
    check_arrival(pe, finish, [&](int32_t*) {
      EXPECT_EQ(aclrtWaitAndResetNotify(g_state_host.notify_arr[0], pe.stream(), 0), 0);
      aclshmemx_barrier_all_on_stream(pe.stream());
    });
  }
}

SHMSIM_TEST(Completion, OfRdmaReachesOtherServers,
            pes(3).engines(ACLSHMEM_DATA_OP_ROCE).set("SHMSIM_PES_PER_SERVER", "1").check(false)) {
  EXPECT_EQ(g_state.topo_list[pe.right()], ACLSHMEM_TRANSPORT_ROCE);
  EXPECT_EQ(g_state.topo_list[pe.id()], ACLSHMEM_TRANSPORT_ROCE | ACLSHMEM_TRANSPORT_MTE);
  check_signalled_arrival(pe, Finish::rdma_quiet);
  check_arrival(pe, Finish::rdma_barrier, [](int32_t*) {});
  check_arrival(pe, Finish::nothing,
                [&](int32_t*) { aclshmemx_handle_wait({ACLSHMEM_TEAM_WORLD}, pe.stream()); });
}

ACLSHMEM_GLOBAL_VECTOR void read_too_soon(__gm__ int32_t* copy, __gm__ int32_t* source,
                                          __gm__ int32_t* seen, bool quiet) {
  aclshmem_int32_get_nbi(copy, source, 1, right_pe());
  if (quiet) {
    aclshmem_quiet();
  }
  seen[0] = aclshmem_int32_g(copy, aclshmem_my_pe());
  aclshmem_quiet();
  if (quiet) {
    aclshmemx_sdma_quiet(scratch<char>(), 64, 0);
  }
  seen[1] = aclshmem_int32_g(copy, aclshmem_my_pe());
}

TEST(Completion, ComesNoSoonerThanItMustWhenDrainingLate) {
  for (const bool by_sdma : {false, true}) {
    testing::Job()
        .check(false)
        .set("SHMSIM_DRAIN_LATE", "1")
        .engines(by_sdma ? ACLSHMEM_DATA_OP_SDMA : 0)
        .run([&](Pe& pe) {
          const auto seen = pe.device<int32_t>(2);
          read_too_soon<<<1, nullptr, pe.stream()>>>(pe.symmetric<int32_t>(1, 5).data(),
                                                     pe.symmetric<int32_t>(1, 6).data(),
                                                     seen.data(), by_sdma);
          pe.wait();
          EXPECT_EQ(seen.read(), (std::vector<int32_t>{5, 6}));
        });
  }
}

// Core k tells PE k that the round's number is there, and reads the number that PE k has posted.
// Nothing but time keeps the next launch from overwriting what a peer still has to read.
ACLSHMEM_GLOBAL_VECTOR void exchange_round(__gm__ int32_t* posted, __gm__ int32_t* sums,
                                           int round) {
  const int core = AscendC::GetBlockIdx();
  const int me = aclshmem_my_pe();
  aclshmemx_signal_op(posted + core * kLineWords, round, ACLSHMEM_SIGNAL_SET, me);
  auto* peers = static_cast<__gm__ int32_t*>(aclshmem_ptr(posted, core));
  sums[core * kLineWords] +=
      aclshmem_signal_wait_until(peers + me * kLineWords, ACLSHMEM_CMP_EQ, round);
}

SHMSIM_TEST(Habits, FlagsReusedByTheNextLaunchAreNotMissed, pes(4).check(false)) {
  constexpr int kRounds = 200;
  const auto posted = pe.symmetric<int32_t>(4 * kLineWords);
  const auto sums = pe.device<int32_t>(4 * kLineWords);
  for (int round = 1; round <= kRounds; ++round) {
    exchange_round<<<4, nullptr, pe.stream()>>>(posted.data(), sums.data(), round);
  }
  pe.wait();
  EXPECT_EQ(sums.read()[pe.left() * kLineWords], kRounds * (kRounds + 1) / 2);
}

ACLSHMEM_GLOBAL_VECTOR void time_reads(GM_ADDR blocks, uint32_t bytes) {
  constexpr auto kPrefetch = ACLSHMEMCMOTYPE::CMO_TYPE_PREFETCH;
  aclshmemx_cmo_nbi(blocks + bytes, bytes, kPrefetch, scratch<uint8_t>(), 64, 0);
  aclshmemx_cmo_nbi(tensor(blocks + 2 * bytes), bytes, kPrefetch, scratch_tensor<uint8_t>(64), 0);
  aclshmemx_sdma_quiet(scratch<uint8_t>(), 64, 0);
  for (int block = 0; block < 3; ++block) {
    SHMEMI_PROF_START(block);
    aclshmem_uint8_get_nbi(scratch<uint8_t>(), blocks + block * bytes, bytes, aclshmem_my_pe());
    SHMEMI_PROF_END(block);
  }
}

SHMSIM_TEST(Profile, ShowsThatAPrefetchSpeedsAReadUp,
            pes(2).engines(ACLSHMEM_DATA_OP_SDMA).set("SHMEM_CYCLE_PROF_PE", "1").check(false)) {
  constexpr uint32_t kBlock = 16384;
  time_reads<<<1, nullptr, pe.stream()>>>(static_cast<uint8_t*>(aclshmem_malloc(3 * kBlock)),
                                          kBlock);
  pe.wait();
  aclshmem_prof_pe_t* profile = nullptr;
  aclshmemx_get_prof(&profile, false);
  ASSERT_EQ(profile != nullptr, pe.id() == 1);
  if (profile) {
    const auto& [counts, cycles] = profile->block_prof[0];
    EXPECT_EQ(std::vector(counts, counts + 4), (std::vector<int64_t>{1, 1, 1, 0}));
    EXPECT_GT(cycles[1], 0);
    EXPECT_LT(std::max(cycles[1], cycles[2]), cycles[0]);
    ::testing::internal::CaptureStdout();
    aclshmemx_show_prof();
    EXPECT_NE(::testing::internal::GetCapturedStdout().find("0         2         " +
                                                            std::to_string(cycles[2])),
              std::string::npos);
  }
}

ACLSHMEM_GLOBAL_VECTOR void greet_in_both(__gm__ int32_t* in_first, __gm__ int32_t* in_second) {
  aclshmem_int32_p(in_first, 10 + aclshmem_my_pe(), right_pe());
  aclshmemx_instance_ctx_set(7);
  aclshmem_int32_p(in_second, 20 + aclshmem_my_pe(), right_pe());
}

SHMSIM_TEST(Instances, HaveTheirOwnNumbersAndHeaps, pes(3)) {
  const auto in_first = pe.symmetric<int32_t>(1);
  aclshmemx_uniqueid_t id{};
  ASSERT_EQ(pe.id() == 2 ? aclshmemx_get_uniqueid(&id) : 0, 0);
  const auto ids = pe.symmetric<aclshmemx_uniqueid_t>(1, id);
  id = Buffer(static_cast<aclshmemx_uniqueid_t*>(aclshmem_ptr(ids.data(), 2)), 1).read()[0];
  const int reversed = 2 - pe.id();
  aclshmemx_init_attr_t attributes;
  ASSERT_EQ(aclshmemx_set_attr_uniqueid_args(reversed, 3, 2 << 20, &id, &attributes), 0);
  attributes.instance_id = 7;
  ASSERT_EQ(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_UNIQUEID, &attributes), 0);
  EXPECT_EQ(aclshmemx_instance_ctx_get()->id, 7U);
  EXPECT_EQ(aclshmem_my_pe(), reversed);

  auto* in_second = static_cast<int32_t*>(aclshmem_calloc(1, sizeof(int32_t)));
  greet_in_both<<<1, nullptr, pe.stream()>>>(in_first.data(), in_second);
  pe.wait_all();
  EXPECT_EQ(aclshmem_int32_g(in_second, reversed), 20 + (reversed + 2) % 3);
  EXPECT_EQ(aclshmemx_instance_ctx_set(8), ACLSHMEM_INNER_ERROR);
  ASSERT_EQ(aclshmemx_instance_ctx_set(0), 0);
  EXPECT_EQ(aclshmem_int32_g(in_first.data(), pe.id()), 10 + pe.left());
  EXPECT_EQ(aclshmemx_finalize(7), 0);
  EXPECT_EQ(aclshmemx_finalize(7), ACLSHMEM_INNER_ERROR);
  EXPECT_EQ(aclshmem_my_pe(), pe.id());
}

}  // namespace
}  // namespace shmsim::test
