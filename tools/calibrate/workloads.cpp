// Runs the named workloads, and prints each one's simulated time in microseconds.
// Usage: workloads NPES PE IPPORT NAME...
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "tools/calibrate/add.h"
#include "tools/calibrate/copy.h"
#include "tools/calibrate/fused.h"
#include "tools/calibrate/gemm.h"
#include "tools/calibrate/transfers.h"
#include "tools/calibrate/vector.h"
#ifdef CALIBRATE_DAV_3510
#include "tools/calibrate/threads.h"
#endif

namespace calibrate {

__global__ __vector__ void do_nothing() {}

double empty_kernel(const Bench& bench, uint32_t blocks) {
  return bench.microseconds_of([&] { do_nothing<<<blocks, nullptr, bench.stream>>>(); });
}

struct Workload {
  const char* name;
  double (*run)(const Bench&);
};

using B = const Bench&;
[[maybe_unused]] constexpr Operands kOf8KiB{0, 0x2000, 0x4000, 2048};

const Workload kWorkloads[] = {
    {"copy-128-bytes", [](B b) { return copy_to_ub(b, {.tile_rows = 1, .tile_columns = 64}); }},
    {"copy-tiles", [](B b) { return copy_to_ub(b, {}); }},
    {"copy-misaligned", [](B b) { return copy_to_ub(b, {.columns = 12287}); }},
    {"copy-whole-4-times", [](B b) { return copy_to_ub(b, {.passes = 4}); }},
    {"copy-quarters-4-times", [](B b) { return copy_to_ub(b, {.strips = 4, .passes = 4}); }},
    {"copy-same-in-step", [](B b) { return copy_all_to_ub(b, false); }},
    {"copy-same-staggered", [](B b) { return copy_all_to_ub(b, true); }},
    {"copy-to-l1", copy_to_l1},
    {"add-scalar", [](B b) { return add(b, {.scalar = true, .fraction = 256}); }},
    {"add-one-core", [](B b) { return add(b, {.fraction = 16}); }},
    {"add-one-core-double", [](B b) { return add(b, {.buffers = 2, .fraction = 16}); }},
    {"add-all-cores", [](B b) { return add(b, {.cores = b.vector_cores(), .tile = 16384}); }},
    {"add-double-bypass",
     [](B b) {
       return add(b, {.cores = b.vector_cores(), .tile = 16384, .buffers = 2, .bypass_l2 = true});
     }},
    {"matmul", matmul},
    {"empty-1", [](B b) { return empty_kernel(b, 1); }},
    {"empty-48", [](B b) { return empty_kernel(b, 48); }},
    {"empty-64", [](B b) { return empty_kernel(b, 64); }},
    {"empty-1024", [](B b) { return empty_kernel(b, 1024); }},
    {"mte-read-4k", [](B b) { return awaited_reads(b, Way::kMteGet, 4 * kKiB); }},
    {"mte-read-64k", [](B b) { return awaited_reads(b, Way::kMteGet, 64 * kKiB); }},
    {"mte-read-4m", [](B b) { return awaited_reads(b, Way::kMteGet, 4 * kMiB); }},
    {"sdma-read-4k", [](B b) { return awaited_reads(b, Way::kSdmaGet, 4 * kKiB); }},
    {"sdma-read-64k", [](B b) { return awaited_reads(b, Way::kSdmaGet, 64 * kKiB); }},
    {"sdma-read-4m", [](B b) { return awaited_reads(b, Way::kSdmaGet, 4 * kMiB); }},
    {"link-write", [](B b) { return queued_blocks(b, Way::kSdmaPut); }},
    {"link-read", [](B b) { return queued_blocks(b, Way::kSdmaGet); }},
    {"roce-write", [](B b) { return queued_blocks(b, Way::kRocePut); }},
    {"roce-read", [](B b) { return queued_blocks(b, Way::kRoceGet); }},
    {"gather-matmul-small", [](B b) { return all_gather_matmul(b, {128, 5120, 640}); }},
    {"gather-matmul-large", [](B b) { return all_gather_matmul(b, {1794, 3072, 1536}); }},
    {"matmul-then-reduce", [](B b) { return matmul_all_reduce(b, false); }},
    {"matmul-while-reduce", [](B b) { return matmul_all_reduce(b, true); }},
    {"prefetch-one-stream", [](B b) { return prefetch(b, 1, false); }},
    {"prefetch-two-streams", [](B b) { return prefetch(b, 2, false); }},
    {"prefetch-resident", [](B b) { return prefetch(b, 1, true); }},
    {"banks-apart",
     [](B b) { return time_calls<add_tensors>(b, {0, 0x10100, 0x20000, 4096}, 1000); }},
    {"banks-two-reads",
     [](B b) { return time_calls<add_tensors>(b, {0, 0x4000, 0x10000, 4096}, 1000); }},
    {"banks-read-and-write",
     [](B b) { return time_calls<add_tensors>(b, {0, 0x10100, 0x4020, 4096}, 1000); }},
#ifdef CALIBRATE_DAV_3510
    {"add-tensors", [](B b) { return time_calls<add_tensors>(b, kOf8KiB, 16384); }},
    {"add-registers", [](B b) { return time_calls<in_registers<add_rows>>(b, kOf8KiB, 16384); }},
    {"add-registers-directly",
     [](B b) { return time_calls<in_registers<add_rows, true>>(b, kOf8KiB, 16384); }},
    {"gelu-registers",
     [](B b) { return time_calls<in_registers<gelu_rows>>(b, {0, 0, 0x8000, 8192}, 128); }},
    {"threads-copy", [](B b) { return move_matrix<float, false>(b, 2048); }},
    {"threads-copy-1024", [](B b) { return move_matrix<float, false>(b, 1024); }},
    {"threads-copy-misaligned", [](B b) { return move_matrix<LooseBytes, false>(b, 2048); }},
    {"threads-transpose", [](B b) { return move_matrix<float, true>(b, 2048); }},
    {"threads-tiles", [](B b) { return transpose_in_tiles(b, kTileSide); }},
    {"threads-padded-tiles", [](B b) { return transpose_in_tiles(b, kTileSide + 2); }},
    {"threads-gather", [](B b) { return gather_at_random(b); }},
    {"threads-branch-by-warp", [](B b) { return branch(b, 32); }},
    {"threads-branch-by-lane", [](B b) { return branch(b, 1); }},
    {"atomics-posted", [](B b) { return count_by_atomics<count_in_gm<false>>(b, 1, 1024, 1); }},
    {"atomics-in-ub", [](B b) { return count_by_atomics<count_in_ub>(b, 1, 1024, 1); }},
    {"atomics-one-word", [](B b) { return count_by_atomics<count_in_gm<true>>(b, 48, 256, 1); }},
    {"atomics-own-words",
     [](B b) { return count_by_atomics<count_in_gm<true>>(b, 48, 256, 12288); }},
#endif
};

const Workload& workload_named(const char* name) {
  for (const Workload& workload : kWorkloads) {
    if (std::strcmp(workload.name, name) == 0) {
      return workload;
    }
  }
  std::fprintf(stderr, "calibrate: no workload is named '%s'\n", name);
  std::exit(EXIT_FAILURE);
}

}  // namespace calibrate

int main(int argc, char** argv) {
  using namespace calibrate;
  require(argc > 4, "reading the arguments NPES PE IPPORT NAME...");
  const Bench bench = start(std::atoi(argv[1]), std::atoi(argv[2]), argv[3]);
  for (int index = 4; index < argc; ++index) {
    const double microseconds = workload_named(argv[index]).run(bench);
    if (bench.pe == 0) {
      std::printf("%s %.4f\n", argv[index], microseconds);
    }
  }
  return stop(bench);
}
