// What the benchmark runs on shmsim. Those that move data between PEs check it.
// Usage: workloads NPES PE IPPORT WORKLOAD BYTES TURNS [CORES]
#include <map>
#include <string>

#include "examples/example.h"
#include "tools/bench/collectives.h"
#include "tools/bench/copy_sweep.h"
#include "tools/bench/stopwatch.h"

namespace shmsim::bench {

constexpr int kAllCores = 48;

VECTOR_KERNEL void nothing() {}

VECTOR_KERNEL void barriers(uint64_t ffts, long turns) {
  util_set_ffts_config(ffts);
  for (long turn = 0; turn < turns; ++turn) {
    aclshmemx_barrier_all_vec();
  }
}

VECTOR_KERNEL void by_mte(bool puts, __gm__ float* to, __gm__ float* from, int count, long turns) {
  for (long turn = 0; turn < turns; ++turn) {
    puts ? aclshmem_float_put_nbi(to, from, count, 1) : aclshmem_float_get_nbi(to, from, count, 1);
    aclshmem_quiet();
  }
}

VECTOR_KERNEL void by_sdma(bool puts, __gm__ float* to, __gm__ float* from, int count, long turns) {
  constexpr uint32_t kScratchBytes = 64;
  auto* scratch = reinterpret_cast<__ubuf__ float*>(uint64_t{0});
  for (long turn = 0; turn < turns; ++turn) {
    puts ? aclshmemx_sdma_put_nbi(to, from, scratch, kScratchBytes, count, 1, EVENT_ID0)
         : aclshmemx_sdma_get_nbi(to, from, scratch, kScratchBytes, count, 1, EVENT_ID0);
    aclshmemx_sdma_quiet(scratch, kScratchBytes, EVENT_ID0);
  }
}

// The cores share the peers among them.
VECTOR_KERNEL void put_to_all(__gm__ float* gathered, __gm__ float* block, int count) {
  const int pes = aclshmem_n_pes();
  for (int peer = AscendC::GetBlockIdx(); peer < pes; peer += AscendC::GetBlockNum()) {
    aclshmem_float_put(gathered + aclshmem_my_pe() * count, block, count, peer);
  }
  aclshmemx_barrier_all_vec();
}

VECTOR_KERNEL void read_through(__gm__ uint8_t* data, __gm__ uint8_t* prefetched, SweepStep step) {
  constexpr uint32_t kScratchBytes = 64;
  auto* scratch = reinterpret_cast<__ubuf__ uint8_t*>(uint64_t{0});
  const uint64_t core_bytes = uint64_t{step.stride} * step.copies;
  const uint64_t start = AscendC::GetBlockIdx() * core_bytes;
  aclshmemx_cmo_nbi(prefetched + start, core_bytes, ACLSHMEMCMOTYPE::CMO_TYPE_PREFETCH, scratch,
                    kScratchBytes, EVENT_ID0);
  aclshmemx_sdma_quiet(scratch, kScratchBytes, EVENT_ID0);

  AscendC::GlobalTensor<uint8_t> gm;
  gm.SetGlobalBuffer(data + start);
  const AscendC::LocalTensor<uint8_t> ub(AscendC::TPosition::VECIN, 0, kSweepUbBytes);
  for (uint32_t copy = 0; copy < step.copies; ++copy) {
    AscendC::DataCopyPad(ub, gm[uint64_t{copy} * step.stride],
                         AscendC::DataCopyExtParams(1, step.copy_bytes, 0, 0, 0),
                         AscendC::DataCopyPadExtParams<uint8_t>());
    AscendC::SetFlag<AscendC::HardEvent::MTE2_S>(EVENT_ID0);
    AscendC::WaitFlag<AscendC::HardEvent::MTE2_S>(EVENT_ID0);
  }
}

class Workloads {
 public:
  Workloads(Example& job, size_t bytes, long turns, int cores)
      : job_(job),
        bytes_(bytes),
        count_(static_cast<int>(bytes / sizeof(float))),
        turns_(turns),
        cores_(cores) {}

  template <bool kPuts, bool kBySdma>
  void transfer() {
    float* local = job_.device(samples(job_.me, count_));
    float* remote = job_.symmetric<float>(count_);
    Example::upload(remote, samples(job_.me, count_));
    aclshmem_barrier_all();
    float* to = kPuts ? remote : local;
    float* from = kPuts ? local : remote;
    if (job_.me == 0) {
      time([&] {
        kBySdma ? by_sdma<<<1, nullptr, job_.stream>>>(kPuts, to, from, count_, turns_)
                : by_mte<<<1, nullptr, job_.stream>>>(kPuts, to, from, count_, turns_);
      });
    }
    aclshmem_barrier_all();
    if (job_.me == (kPuts ? 1 : 0)) {
      job_.expect(to, count_, [&](int i) { return sample(1 - job_.me, i); });
    }
  }

  void barrier() {
    time([&] { barriers<<<1, nullptr, job_.stream>>>(ffts_, turns_); });
  }

  void all_gather() {
    gather(job_.pes, [&](auto launch) { time([&] { repeat_and_wait(launch); }); });
  }

  void launch() {
    time([&] { repeat_and_wait([&] { nothing<<<1, nullptr, job_.stream>>>(); }); });
  }

  void start() { aclshmem_barrier_all(); }

  void sweep() {
    constexpr size_t kPastL2 = 192 << 20;
    for (const SweepStep& step : copy_sweep(static_cast<int>(turns_))) {
      for (int launch = 0; launch < step.launches; ++launch) {
        uint8_t* data = allocate(step.bytes());
        uint8_t* other = allocate(std::max<size_t>(step.bytes(), kPastL2));
        const bool hits = launch % 3 != 0;
        read_through<<<step.cores, nullptr, job_.stream>>>(data, hits ? data : other, step);
        wait();
        aclshmem_barrier_all();
        REQUIRE_OK(aclrtFree(other));
        REQUIRE_OK(aclrtFree(data));
      }
    }
  }

  // ---- These hold still at their largest, to be measured from outside ----

  void supernode() {
    gather(kAllCores, [](auto launch) { launch(); });
    hold();
  }

  void idle() { hold(); }

  void ring() {
    float* inbox = job_.symmetric<float>(count_);
    float* block = job_.device(samples(job_.me, count_));
    aclshmem_float_put(inbox, block, count_, (job_.me + 1) % job_.pes);
    aclshmem_barrier_all();
    job_.expect(inbox, count_,
                [&](int i) { return sample((job_.me + job_.pes - 1) % job_.pes, i); });
    hold();
  }

  void launches() {
    for (long turn = 0; turn < turns_; ++turn) {
      nothing<<<kAllCores, nullptr, job_.stream>>>();
    }
    wait();
    hold();
  }

  // Every other block is freed again, so that the free lists grow too.
  void allocations() {
    std::vector<std::pair<void*, void*>> blocks(turns_);
    for (auto& [symmetric, device] : blocks) {
      symmetric = aclshmem_malloc(bytes_);
      device = allocate(bytes_);
      require(symmetric != nullptr, "aclshmem_malloc");
    }
    for (size_t i = 0; i < blocks.size(); i += 2) {
      aclshmem_free(blocks[i].first);
      REQUIRE_OK(aclrtFree(blocks[i].second));
    }
    for (size_t i = 0; i < blocks.size(); i += 2) {
      require(aclshmem_malloc(2 * bytes_) != nullptr, "aclshmem_malloc");
      allocate(2 * bytes_);
    }
    hold();
  }

  void gather_by_gets() {
    float* in = job_.symmetric<float>(collectives::kFloats);
    float* out = job_.symmetric<float>(collectives::kFloats * job_.pes);
    rounds([&](int) { collectives::all_gather<<<cores_, nullptr, job_.stream>>>(ffts_, out, in); });
  }

  void all_to_all() {
    float* in = job_.symmetric<float>(collectives::kFloats);
    float* out = job_.symmetric<float>(collectives::kFloats);
    rounds([&](int) { collectives::all_to_all<<<cores_, nullptr, job_.stream>>>(ffts_, out, in); });
  }

  void all_reduce() {
    float* data = job_.symmetric<float>(collectives::kFloats);
    int32_t* signals = job_.signals(cores_);
    rounds([&](int round) {
      collectives::all_reduce<<<cores_, nullptr, job_.stream>>>(ffts_, data, signals, round);
    });
  }

  void scalar_dispatch() {
    float* in = job_.symmetric<float>(collectives::kFloats);
    float* inbox = job_.symmetric<float>(collectives::kFloats);
    float* out = job_.symmetric<float>(collectives::kFloats);
    rounds([&](int) {
      collectives::scalar_dispatch<<<cores_, nullptr, job_.stream>>>(ffts_, out, in, inbox);
    });
  }

 private:
  template <typename Launch>
  void rounds(Launch launch) const {
    aclshmem_barrier_all();
    for (int round = 0; round < turns_; ++round) {
      launch(round);
      wait();
    }
    hold();
  }

  static uint8_t* allocate(size_t bytes) {
    void* block = nullptr;
    REQUIRE_OK(aclrtMalloc(&block, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    return static_cast<uint8_t*>(block);
  }

  void wait() const { REQUIRE_OK(aclrtSynchronizeStream(job_.stream)); }

  template <typename Launch>
  void repeat_and_wait(Launch launch) const {
    for (long turn = 0; turn < turns_; ++turn) {
      launch();
      wait();
    }
  }

  template <typename Batch>
  void time(Batch batch) const {
    time_turns(turns_, [&] { batch(), wait(); }, job_.me == 0);
  }

  // `run` is given the launch of one all-gather.
  template <typename Run>
  void gather(int cores, Run run) {
    float* block = job_.device(samples(job_.me, count_));
    float* gathered = job_.symmetric<float>(job_.pes * count_);
    run([&] { put_to_all<<<cores, nullptr, job_.stream>>>(gathered, block, count_); });
    job_.expect(gathered, job_.pes * count_, [&](int i) { return sample(i / count_, i % count_); });
  }

  // The host of PE 0 sleeps until its input ends, and the other PEs' kernels wait for it.
  void hold() const {
    aclshmem_barrier_all();
    if (job_.me == 0) {
      std::puts("holding");
      std::fflush(stdout);
      std::getchar();
    }
    barriers<<<1, nullptr, job_.stream>>>(ffts_, 1);
    wait();
  }

  Example& job_;
  size_t bytes_;
  int count_;
  long turns_;
  int cores_;
  uint64_t ffts_ = util_get_ffts_config();
};

}  // namespace shmsim::bench

int main(int argc, char** argv) {
  using shmsim::bench::Workloads;
  const std::map<std::string, void (Workloads::*)()> by_name = {
      {"put_mte", &Workloads::transfer<true, false>},
      {"get_mte", &Workloads::transfer<false, false>},
      {"put_sdma", &Workloads::transfer<true, true>},
      {"get_sdma", &Workloads::transfer<false, true>},
      {"barrier", &Workloads::barrier},
      {"all_gather", &Workloads::all_gather},
      {"launch", &Workloads::launch},
      {"start", &Workloads::start},
      {"copy_sweep", &Workloads::sweep},
      {"supernode", &Workloads::supernode},
      {"idle", &Workloads::idle},
      {"ring", &Workloads::ring},
      {"launches", &Workloads::launches},
      {"allocations", &Workloads::allocations},
      {"gather_by_gets", &Workloads::gather_by_gets},
      {"all_to_all", &Workloads::all_to_all},
      {"all_reduce", &Workloads::all_reduce},
      {"scalar_dispatch", &Workloads::scalar_dispatch}};
  require((argc == 7 || argc == 8) && by_name.contains(argv[4]),
          "usage: workloads NPES PE IPPORT WORKLOAD BYTES TURNS [CORES]");
  const std::string name = argv[4];
  // Once SDMA is enabled, the generic calls prefer it.
  const bool uses_sdma = name.ends_with("_sdma") || name == "copy_sweep";
  Example job(4, argv, 1, uses_sdma ? ACLSHMEM_DATA_OP_SDMA : ACLSHMEM_DATA_OP_MTE);
  Workloads workloads(job, std::atol(argv[5]), std::atol(argv[6]),
                      argc == 8 ? std::atoi(argv[7]) : 1);
  (workloads.*by_name.at(name))();
  return job.finish(argv[4]);
}
