// Baselines on a real OpenSHMEM, under the names of the workloads that they match.
// Usage: openshmem WORKLOAD BYTES TURNS
#include <shmem.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "examples/require.h"
#include "tools/bench/stopwatch.h"

namespace shmsim::bench {
namespace {

char mark_of(int pe) { return static_cast<char>(pe + 1); }

char* symmetric(size_t bytes) {
  char* block = static_cast<char*>(shmem_malloc(bytes));
  require(block != nullptr, "shmem_malloc");
  std::fill_n(block, bytes, mark_of(shmem_my_pe()));
  shmem_barrier_all();
  return block;
}

void expect_from(int pe, const char* block, size_t bytes) {
  require(std::all_of(block, block + bytes, [&](char byte) { return byte == mark_of(pe); }),
          "the transfer");
}

template <typename Turn>
void time_each(long turns, Turn turn) {
  const auto batch = [&] {
    for (long i = 0; i < turns; ++i) {
      turn();
    }
  };
  time_turns(turns, batch, shmem_my_pe() == 0);
}

void transfer(bool puts, size_t bytes, long turns) {
  const int me = shmem_my_pe();
  char* remote = symmetric(bytes);
  std::vector<char> local(bytes, mark_of(me));
  if (me == 0) {
    time_each(turns, [&] {
      puts ? shmem_putmem(remote, local.data(), bytes, 1)
           : shmem_getmem(local.data(), remote, bytes, 1);
      shmem_quiet();
    });
  }
  shmem_barrier_all();
  if (me == (puts ? 1 : 0)) {
    expect_from(1 - me, puts ? remote : local.data(), bytes);
  }
}

void all_gather(size_t bytes, long turns) {
  const int pes = shmem_n_pes();
  const char* block = symmetric(bytes);
  char* gathered = symmetric(pes * bytes);
  auto* sync = reinterpret_cast<long*>(symmetric(SHMEM_COLLECT_SYNC_SIZE * sizeof(long)));
  std::fill_n(sync, SHMEM_COLLECT_SYNC_SIZE, SHMEM_SYNC_VALUE);
  shmem_barrier_all();
  time_each(turns, [&] {
    shmem_fcollect64(gathered, block, bytes / 8, 0, 0, pes, sync);
    shmem_barrier_all();  // Frees `gathered` and `sync` for the next turn.
  });
  for (int pe = 0; pe < pes; ++pe) {
    expect_from(pe, gathered + pe * bytes, bytes);
  }
}

}  // namespace
}  // namespace shmsim::bench

int main(int argc, char** argv) {
  using namespace shmsim::bench;
  require(argc == 4, "usage: openshmem WORKLOAD BYTES TURNS");
  const std::string_view name = argv[1];
  const size_t bytes = std::atol(argv[2]);
  const long turns = std::atol(argv[3]);
  shmem_init();
  if (name == "put" || name == "get") {
    transfer(name == "put", bytes, turns);
  } else if (name == "barrier") {
    time_each(turns, shmem_barrier_all);
  } else if (name == "all_gather") {
    all_gather(bytes, turns);
  } else {
    require(name == "start", "finding that workload");
    shmem_barrier_all();
  }
  shmem_finalize();
}
