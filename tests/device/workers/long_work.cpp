// Programs with work that is long enough for workers. Each prints a hash of its results and of its
// cores' simulated times, and to stderr how many workers the process has.
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "tests/support/scenario.h"

using namespace AscendC;

constexpr uint32_t kCores = 5;
constexpr uint32_t kSide = 128;
constexpr uint32_t kDepth = 64;
constexpr uint32_t kTile = kSide * kDepth;  // Halves in A or B.
constexpr uint32_t kInputs = 16 * kTile;
constexpr uint32_t kResults = kSide * kSide;  // Floats, for each core.

template <typename T>
__aicore__ GlobalTensor<T> global(__gm__ T* data) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}

// Copies, loads and products in an order drawn from the core's number, at places that partly
// overlap. Sums are added to the results as it goes, so a step out of its turn changes those. It
// also writes to its inputs. With a `stride` of 0 all cores have the same, and race.
__global__ __cube__ void shuffle_cube_work(__gm__ half* inputs, uint32_t stride,
                                           __gm__ float* results, __gm__ int64_t* ticks) {
  inputs += GetBlockIdx() * stride;
  InitSocState();
  const int64_t start = GetSystemCycle();
  uint32_t seed = GetBlockIdx();
  const auto draw = [&](uint32_t bound) {
    return ((seed = seed * 1664525 + 1013904223) >> 8) % bound;
  };
  const auto place = [&] { return draw(5) * kTile / 4; };
  const LocalTensor<half> staged(TPosition::A1, 0, 2 * kTile), a(TPosition::A2, 0, 2 * kTile),
      b(TPosition::B2, 0, 2 * kTile);
  const LocalTensor<float> c(TPosition::CO1, 0, 2 * kResults);
  const auto load = [&](const LocalTensor<half>& to, uint32_t from, uint32_t count) {
    LoadData(to, staged[from], LoadData2DParams(0, count / CUBE_MAX_SIZE, 1, 0, 0, false, 0));
  };
  DataCopy(staged, global(inputs), 2 * kTile);
  PipeBarrier<PIPE_ALL>();
  load(a, 0, 2 * kTile);
  load(b, 0, 2 * kTile);
  PipeBarrier<PIPE_ALL>();
  Mmad(c, a, b, MmadParams(kSide, 2 * kSide, kDepth, 0, false, true));
  for (int step = 0; step < 900; ++step) {
    PipeBarrier<PIPE_ALL>();
    // For a while nothing leaves the cube's buffers, so that more tasks gather than there is room
    // for.
    const uint32_t choice = draw(step < 400 ? 15 : 18), to = place(), from = place();
    if (choice < 8) {
      load(choice < 4 ? a[to] : b[to], from, kTile);
    } else if (choice < 12) {
      const uint16_t side = choice == 8 ? 16 : kSide;
      Mmad(c[2 * place()], a[to], b[from], MmadParams(side, side, kDepth, 0, false, draw(8) == 0));
    } else if (choice < 15) {
      DataCopy(staged[to], global(inputs)[draw(3) * kTile], kTile);
    } else if (choice == 15) {
      DataCopy(global(inputs)[draw(3) * kTile], staged[from], kTile);
    } else if (choice == 16) {
      const uint32_t at = draw(3) * kTile;
      global(inputs).SetValue(at, half(0.5F));
      PipeBarrier<PIPE_ALL>();
      if (stride == 0) {  // It reads what the scalar cache has yet to write back.
        DataCopy(staged[to], global(inputs)[at], kTile);
        PipeBarrier<PIPE_ALL>();
      }
      DataCacheCleanAndInvalid<half, CacheLine::ENTIRE_DATA_CACHE>(global(inputs));
    } else {
      SetAtomicAdd<float>();
      Fixpipe(global(results)[GetBlockIdx() * kResults], c[2 * to],
              FixpipeParamsV220(kSide, kSide, kSide, kSide, false));
      SetAtomicNone();
    }
  }
  PipeBarrier<PIPE_ALL>();
  Mmad(c, a, b,
       MmadParams(kSide, kSide, kDepth, 0, false, true));  // The block ends with work left.
  PipeBarrier<PIPE_ALL>();
  WriteGmByPassDCache(ticks + GetBlockIdx(), GetSystemCycle() - start);
}

// Blocks of a matrix in GM go through L1 and L0 into products, as in a real kernel. In between, in
// an order drawn from the core's number, it changes the matrix and parts of the buffers, and copies
// L1 out. The second launch begins with what the first has left in the buffers.
__global__ __cube__ void pass_blocks_through(__gm__ half* inputs, bool is_first,
                                             __gm__ float* results, __gm__ int64_t* ticks) {
  constexpr uint32_t kWidth = 384;  // The matrix has kDepth rows.
  constexpr uint32_t kFractals = kTile / CUBE_MAX_SIZE;
  const GlobalTensor<half> matrix = global(inputs + GetBlockIdx() * kDepth * kWidth);
  constexpr uint32_t kSpare = 1600;
  const GlobalTensor<half> spare = global(inputs + kInputs - (1 + GetBlockIdx()) * kSpare);
  InitSocState();
  const int64_t start = GetSystemCycle();
  uint32_t seed = 2 * GetBlockIdx() + (is_first ? 1 : 0);
  const auto draw = [&](uint32_t bound) {
    return ((seed = seed * 1664525 + 1013904223) >> 8) % bound;
  };
  const auto then = [] { PipeBarrier<PIPE_ALL>(); };
  const LocalTensor<half> staged(TPosition::A1, 0, 3 * kTile), a(TPosition::A2, 0, 2 * kTile),
      b(TPosition::B2, 0, 2 * kTile);
  const LocalTensor<float> c(TPosition::CO1, 0, kResults);
  const auto fetch = [&](uint32_t to, uint16_t rows = kDepth) {
    DataCopy(staged[to], matrix[draw(kWidth - kSide)],
             Nd2NzParams(1, rows, kSide, 0, kWidth, kDepth, 1, 0));
    then();
  };
  // Each takes a block of kDepth by kSide as it is, or else its transpose.
  const auto load_a = [&](uint32_t to, uint32_t from, bool turns) {
    for (uint32_t tile = 0; tile < (turns ? kSide : kDepth) / 16; ++tile) {
      const uint8_t steps = (turns ? kDepth : kSide) / 16;
      LoadData(a[to + tile * steps * CUBE_MAX_SIZE], staged[from],
               LoadData2DParams(turns ? tile * steps : tile, steps, turns ? 1 : kDepth / 16, 0, 0,
                                turns, 0));
    }
    then();
  };
  const auto load_b = [&](uint32_t to, uint32_t from, bool turns) {
    for (uint32_t step = 0; step < (turns ? kDepth : kSide) / 16; ++step) {
      const uint8_t tiles = (turns ? kSide : kDepth) / 16;
      LoadData(b[to + step * tiles * CUBE_MAX_SIZE], staged[from],
               LoadData2DParams(turns ? step : step * tiles, tiles, turns ? kDepth / 16 : 1, 0, 0,
                                turns, 0));
    }
    then();
  };
  const auto multiply = [&](uint32_t left, uint32_t right, bool turned, bool starts = false) {
    const uint16_t side = turned ? kSide : kDepth;
    Mmad(c, a[left], b[right], MmadParams(side, side, kTile / side, 0, false, starts)), then();
  };
  for (uint32_t at = 0; is_first && at < 3 * kTile; at += kTile) {
    fetch(at), load_a(at % (2 * kTile), at, true), load_b(at % (2 * kTile), at, true);
  }
  multiply(0, kTile, true, true);
  for (int step = 0; step < 400; ++step) {
    const uint32_t choice = draw(24), slot = draw(2) * kTile, third = draw(3) * kTile;
    const uint32_t anywhere = draw(2 * kFractals) * CUBE_MAX_SIZE;
    const bool turns = draw(2) == 0;
    if (choice < 5) {
      fetch(third);
    } else if (choice < 12) {
      load_a(slot, third, turns), load_b(slot, draw(3) * kTile, turns), multiply(slot, slot, turns);
    } else if (choice < 16) {
      multiply(slot, draw(2) * kTile, turns);
    } else if (choice == 16) {
      turns ? fetch(anywhere) : fetch(third + 16, kDepth - 9);
    } else if (choice == 17) {
      DataCopy(staged[anywhere + 48], spare, kSpare), then();
    } else if (choice == 18) {
      LoadData((turns ? a : b)[anywhere], staged[third], LoadData2DParams(0, 1, 1, 0, 0, true, 0));
      then();
    } else if (choice == 19) {
      DataCopy(turns ? spare : matrix[draw(2) * kTile], staged[anywhere + 16], kSpare), then();
    } else if (choice == 20) {
      matrix.SetValue(draw(kDepth * kWidth), static_cast<half>(0.5F)), then();
      DataCacheCleanAndInvalid<half, CacheLine::ENTIRE_DATA_CACHE>(matrix);
    } else {
      SetAtomicAdd<float>();
      Fixpipe(global(results)[GetBlockIdx() * kResults], c,
              FixpipeParamsV220(kSide, kSide, kSide, kSide, false));
      SetAtomicNone(), then();
    }
  }
  fetch(0), load_a(0, 0, true), load_b(kTile, 0, true);
  WriteGmByPassDCache(ticks + GetBlockIdx(), GetSystemCycle() - start);
}

// The count is no multiple of anything, so that the last piece of each loop is a short one.
VECTOR_KERNEL void chain_vector_work(__gm__ half* inputs, __gm__ float* results,
                                     __gm__ int64_t* ticks) {
  constexpr uint32_t kCount = kResults - 77;
  InitSocState();
  const int64_t start = GetSystemCycle();
  const LocalTensor<half> narrow(TPosition::VECIN, 0, kResults);
  const LocalTensor<float> x(TPosition::VECCALC, 2 * kResults, kResults);
  const LocalTensor<uint8_t> scratch(TPosition::VECCALC, 6 * kResults, 4 * kResults);
  SetAtomicAdd<float>();
  for (uint32_t turn = 0; turn < 8; ++turn) {
    const auto then = [] { PipeBarrier<PIPE_ALL>(); };
    DataCopy(narrow, global(inputs)[(GetBlockIdx() + turn) * kTile], kResults), then();
    Exp(narrow, narrow, kCount), then();
    Adds(narrow, narrow, half(0.3F), kCount), then();
    Cast(x, narrow, RoundMode::CAST_NONE, kResults), then();
    Ln(x, x, kCount), then();
    Tanh(x, x, scratch, kCount), then();
    SoftMax(x, x, scratch, SoftMaxTiling{}, {kSide, kSide, kSide, kSide}), then();
    DataCopy(global(results)[GetBlockIdx() * kResults], x, kResults), then();
  }
  SetAtomicNone();
  WriteGmByPassDCache(ticks + GetBlockIdx(), GetSystemCycle() - start);
}

template <typename T>
T* upload(const std::vector<T>& values) {
  void* block = nullptr;
  const size_t bytes = values.size() * sizeof(T);
  REQUIRE_OK(aclrtMalloc(&block, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  REQUIRE_OK(aclrtMemcpy(block, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return static_cast<T*>(block);
}

template <typename T>
std::vector<T> download(const T* block, size_t count) {
  std::vector<T> values(count);
  const size_t bytes = count * sizeof(T);
  REQUIRE_OK(aclrtMemcpy(values.data(), bytes, block, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  return values;
}

template <typename T>
size_t hash_of(const std::vector<T>& values) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

int count_workers() {
  int workers = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    workers += name == "shmsim-worker" ? 1 : 0;
  }
  return workers;
}

enum class Kind { cube, racing_cube, blocks, vector };

// The inputs are fractions, so that each sum depends on its order.
void run(Kind kind = Kind::cube) {
  std::vector<half> values(kInputs);
  uint32_t seed = 1;
  for (half& value : values) {
    value = static_cast<float>((seed = seed * 1664525 + 1013904223) >> 8) / (1 << 23) - 1;
  }
  half* inputs = upload(values);
  float* results = upload(std::vector<float>(kCores * kResults));
  int64_t* ticks = upload(std::vector<int64_t>(kCores));
  for (int launch = 0; launch < 2; ++launch) {
    if (kind == Kind::vector) {
      chain_vector_work<<<kCores, nullptr, nullptr>>>(inputs, results, ticks);
    } else if (kind == Kind::blocks) {
      pass_blocks_through<<<kCores, nullptr, nullptr>>>(inputs, launch == 0, results, ticks);
    } else {
      shuffle_cube_work<<<kCores, nullptr, nullptr>>>(inputs, kind == Kind::cube ? 3 * kTile : 0,
                                                      results, ticks);
    }
  }
  REQUIRE_OK(aclrtSynchronizeDevice());
  const std::vector<float> sums = download(results, kCores * kResults);
  require(std::all_of(sums.begin(), sums.end(), [](float sum) { return std::isfinite(sum); }) &&
              sums.front() != 0 && sums.back() != 0,
          "results that tell one order from another");
  std::printf("data %zx, times %zx\n", hash_of(sums), hash_of(download(ticks, kCores)));
  std::fprintf(stderr, "%d workers\n", count_workers());
}

constexpr uint32_t kLongWords = 700'001;

// Each PE passes a block on to the other and fetches it back, changed, turn after turn.
VECTOR_KERNEL void pass_long_blocks(uint64_t ffts, __gm__ int32_t* own, __gm__ int32_t* inbox,
                                    __gm__ int32_t* outbox, __gm__ int64_t* ticks) {
  util_set_ffts_config(ffts);
  const int peer = 1 - aclshmem_my_pe();
  const int64_t start = GetSystemCycle();
  for (int turn = 0; turn < 4; ++turn) {
    aclshmem_int32_put(inbox, own + 1, kLongWords - 1, peer);
    aclshmemx_barrier_all_vec();
    aclshmem_int32_put(outbox, inbox, kLongWords, peer);
    aclshmemx_barrier_all_vec();
    aclshmem_int32_get(own, outbox, kLongWords, peer);
    aclshmemx_barrier_all_vec();
  }
  WriteGmByPassDCache(ticks, GetSystemCycle() - start);
}

// After four turns a PE has its own words again, moved up by four places.
void transfer(const Job& job) {
  std::vector<int32_t> words(kLongWords);
  std::iota(words.begin(), words.end(), job.pe << 24);
  int32_t* own = upload(words);
  int64_t* ticks = upload(std::vector<int64_t>(1));
  int32_t* inbox = job.zeros(kLongWords);
  int32_t* outbox = job.zeros(kLongWords);
  pass_long_blocks<<<1, nullptr, job.stream>>>(util_get_ffts_config(), own, inbox, outbox, ticks);
  job.wait();
  words.erase(words.begin(), words.begin() + 4);
  words.resize(kLongWords);
  require(download(own, kLongWords) == words, "the words that came back");
  if (job.pe == 0) {
    std::printf("%ld ticks\n", download(ticks, 1)[0]);
    std::fprintf(stderr, "%d workers\n", count_workers());
  }
}

// The child has none of its parent's threads, and starts its own.
void run_in_child_too(const Job&) {
  run();
  const pid_t child = ::fork();
  if (child == 0) {
    REQUIRE_OK(aclrtSetDevice(0));
    run();
    std::exit(0);
  }
  int status = -1;
  require(::waitpid(child, &status, 0) == child && status == 0, "the child");
}

void run_on_one_cpu(const Job&) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  CPU_SET(::sched_getcpu(), &mask);
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    ::sched_setaffinity(std::stoi(thread.path().filename()), sizeof mask, &mask);
  }
  run();
}

void run_and_hang(const Job& job) {
  run();
  aclshmemx_signal_wait_until_on_stream(job.zeros(kLineWords), ACLSHMEM_CMP_EQ, 1, job.stream);
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"cube", [](const Job&) { run(); }},
                       {"vector", [](const Job&) { run(Kind::vector); }},
                       {"racing_cube", [](const Job&) { run(Kind::racing_cube); }},
                       {"blocks", [](const Job&) { run(Kind::blocks); }},
                       {"transfers", transfer},
                       {"fork", run_in_child_too},
                       {"one_cpu", run_on_one_cpu},
                       {"hang", run_and_hang}});
}
