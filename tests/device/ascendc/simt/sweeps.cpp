// Element-wise kernels of many shapes. For each it prints what the kernel left in memory, how long
// it took, and whether the same code gives the same on the host. On its error stream it says how
// many blocks were not swept. It is built as pure SIMT and with vector functions.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "acl/acl.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_simt.h"
#ifndef PURE_SIMT
#include "kernel_operator.h"
#endif

#define BOTH __attribute__((host, device, always_inline)) inline

namespace {

bool g_declines = false;
uint32_t g_offers = 0;
uint32_t g_declined = 0;

constexpr uint32_t kWords = 1 << 19;  // Of each array. They lie one behind the other.

struct Arrays {
  __gm__ int32_t* x;
  __gm__ int32_t* y;
  __gm__ int32_t* z;
  __gm__ int32_t* absent;
  int32_t n;
};

struct Thread {
  BOTH uint32_t first() const { return block * width + x; }
  BOTH uint32_t stride() const { return blocks * width; }

  uint32_t x, y, z, width, height, block, blocks;
};

using Body = void (*)(Thread, Arrays);

template <Body kBody>
__simt_callee__ __attribute__((always_inline)) inline void run_thread(Arrays arrays) {
  kBody({threadIdx.x, threadIdx.y, threadIdx.z, blockDim.x, blockDim.y, blockIdx.x, gridDim.x},
        arrays);
}

#ifdef PURE_SIMT
template <Body kBody>
__global__ void kernel(Arrays arrays) {
  run_thread<kBody>(arrays);
}

template <Body kBody>
void launch(uint32_t blocks, dim3 shape, Arrays arrays) {
  kernel<kBody><<<blocks, shape, 0, nullptr>>>(arrays);
}
#else
template <Body kBody>
__simt_vf__ inline void threads(Arrays arrays) {
  run_thread<kBody>(arrays);
}

template <Body kBody>
__global__ __vector__ void kernel(dim3 shape, Arrays arrays) {
  asc_vf_call<threads<kBody>>(shape, arrays);
}

template <Body kBody>
void launch(uint32_t blocks, dim3 shape, Arrays arrays) {
  kernel<kBody><<<blocks>>>(shape, arrays);
}
#endif

void require(aclError status) {
  if (status != ACL_SUCCESS) {
    std::exit(1);
  }
}

class Bench {
 public:
  Bench() : input_(3 * kWords) {
    std::mt19937 generator(1);
    for (int32_t& word : input_) {
      word = static_cast<int32_t>(generator() % 1000) * 2 - 999;
    }
    require(aclrtSetDevice(0));
    require(aclrtMalloc(&memory_, kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    require(aclrtCreateEvent(&start_));
    require(aclrtCreateEvent(&end_));
  }

  // For code that only a device can run, or whose threads race.
  template <Body kBody>
  std::vector<int32_t> run_on_device(const char* name, uint32_t blocks, dim3 shape, int32_t n) {
    require(aclrtMemcpy(memory_, kBytes, input_.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));
    g_offers = g_declined = 0;
    require(aclrtRecordEvent(start_, nullptr));
    launch<kBody>(blocks, shape, arrays_in(static_cast<int32_t*>(memory_), n));
    require(aclrtRecordEvent(end_, nullptr));
    require(aclrtSynchronizeDevice());
    float milliseconds = 0;
    require(aclrtEventElapsedTime(&milliseconds, start_, end_));
    std::vector<int32_t> found(input_.size());
    require(aclrtMemcpy(found.data(), kBytes, memory_, kBytes, ACL_MEMCPY_DEVICE_TO_HOST));
    const std::string_view bytes(reinterpret_cast<const char*>(found.data()), kBytes);
    std::printf("%s: %zx in %.9g ms\n", name, std::hash<std::string_view>()(bytes), milliseconds);
    std::fprintf(stderr, "%s: %u blocks not swept\n", name, g_offers == 0 ? blocks : g_declined);
    return found;
  }

  template <Body kBody>
  void run(const char* name, uint32_t blocks, dim3 shape, int32_t n) {
    std::vector<int32_t> expected = input_;
    for (uint32_t block = 0; block < blocks; ++block) {
      for (uint32_t t = 0; t < shape.x * shape.y * shape.z; ++t) {
        kBody({t % shape.x, t / shape.x % shape.y, t / shape.x / shape.y, shape.x, shape.y, block,
               blocks},
              arrays_in(expected.data(), n));
      }
    }
    const bool is_right =
        run_on_device<kBody>(name, blocks, shape, n) == expected && expected != input_;
    std::puts(is_right ? "right" : "WRONG");
  }

 private:
  static constexpr size_t kBytes = 3 * kWords * sizeof(int32_t);

  static Arrays arrays_in(int32_t* words, int32_t n) {
    return {words, words + kWords, words + 2 * kWords, nullptr, n};
  }

  std::vector<int32_t> input_;
  void* memory_ = nullptr;
  aclrtEvent start_ = nullptr;
  aclrtEvent end_ = nullptr;
};

#define FOR_EACH_ELEMENT(i) for (int32_t i = t.first(); i < a.n; i += t.stride())

BOTH void one_each(Thread t, Arrays a) {
  const int32_t i = t.first();
  if (i >= a.n) {
    return;
  }
  a.z[i] = a.x[i] + a.y[i];
}

BOTH void striding(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { a.z[i] = a.x[i] * a.y[i]; }
}

BOTH void in_place(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) {
    a.y[i] += a.x[i];
    a.y[i] *= 3;
  }
}

// The second load is of a value that the thread has; the third follows a store to the same word.
BOTH void loading_again(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) {
    a.z[i] = a.x[i] > 0 ? a.x[i] : 0;
    a.z[i - 2 * int32_t{kWords}] += 1;
    a.y[i] = a.x[i];
  }
}

// Neighbouring cores share 32 bytes, so one may find the other's stamp.
BOTH void in_place_off_blocks(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { a.y[i + 3] += 1; }
}

template <typename T>
BOTH void copy(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { reinterpret_cast<__gm__ T*>(a.z)[i] = reinterpret_cast<__gm__ T*>(a.x)[i]; }
}

struct Bytes {
  uint8_t bytes[3];
};
struct Pixel {
  uint8_t bytes[4];
};
struct alignas(32) Wide {
  int32_t words[8];
};
struct alignas(8) Fields {
  int16_t a, b;
  int32_t c;
};

BOTH void fields(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) {
    Fields value = reinterpret_cast<__gm__ Fields*>(a.x)[i];
    value.a += 1;
    value.c -= value.b;
    reinterpret_cast<__gm__ Fields*>(a.z)[i] = value;
  }
}

BOTH void whole_structs(Thread t, Arrays a) {
  Wide sums = {};
  FOR_EACH_ELEMENT(i) {
    const Wide value = reinterpret_cast<__gm__ Wide*>(a.x)[i];
    sums.words[i / t.stride() % 8] += value.words[i % 8];
    reinterpret_cast<__gm__ Wide*>(a.z)[i] = sums;
  }
}

BOTH void off_alignment(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) {
    const auto from = reinterpret_cast<__gm__ const char*>(a.x) + 4 + 16 * i;
    int4 value;
    __builtin_memcpy(&value, from, sizeof value);
    reinterpret_cast<__gm__ int4*>(a.z)[i] = value + 1;
  }
}

BOTH void parting(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) {
    const int32_t rest = a.x[i] % a.y[i];
    if (rest < 0) {
      a.z[i] = rest + a.y[i];
    } else if (rest > 100) {
      a.z[i] = rest;
    }
  }
}

BOTH void parting_in_arithmetic(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) {
    const int32_t value = a.x[i];
    a.z[i] = value > 950 ? value / (value - 900) : value * 3;
  }
}

BOTH void parting_over_a_load(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { a.z[i] = a.x[i] > 0 ? a.y[i] : 0; }
}

template <typename T>
BOTH void adding(Thread t, Arrays a) {
  const auto typed = [](__gm__ int32_t* words) { return reinterpret_cast<__gm__ T*>(words); };
  FOR_EACH_ELEMENT(i) { typed(a.z)[i + 1] = static_cast<T>(typed(a.x)[i] + typed(a.y)[i + 3]); }
}

// The threads without room are the first, and a sum and a second counter go from turn to turn.
BOTH void late_starters(Thread t, Arrays a) {
  int32_t sum = 0;
  int32_t at = t.first();
  for (int32_t left = a.n + t.first(); left > 700; left -= t.stride(), at += t.stride()) {
    a.z[at] = sum += a.x[at];
  }
  a.y[t.first()] = sum;
}

BOTH void rows_in_range(Thread t, Arrays a) {
  const int32_t i = (t.block * t.height + t.y) * t.width + t.x;
  if (a.n <= i && t.x < 50) {
    a.z[i] = a.x[i] - a.y[0];
  }
}

BOTH void leaving_early(Thread t, Arrays a) {
  int32_t sum = 0;
  FOR_EACH_ELEMENT(i) {
    if (a.x[i] > 980) {
      break;
    }
    sum += a.y[i];
  }
  a.z[t.first()] = sum;
}

BOTH void unrolled(Thread t, Arrays a) {
  for (int32_t i = t.first(); i < a.n; i += 2 * t.stride()) {
    for (int32_t part = 0; part < 2; ++part) {
      if (const int32_t at = i + part * t.stride(); at < a.n) {
        a.z[at] = -a.x[at];
      }
    }
  }
}

BOTH void a_run_each(Thread t, Arrays a) {
  for (int32_t i = 0; i < a.n; ++i) {
    a.z[t.first() * a.n + i] = a.x[t.first() * a.n + i] + i;
  }
}

BOTH void a_part_for_each_block(Thread t, Arrays a) {
  const uint32_t part = (a.n + t.blocks - 1) / t.blocks;
  const uint32_t end = (t.block + 1) * part < uint32_t(a.n) ? (t.block + 1) * part : a.n;
  for (uint32_t i = t.block * part + t.x; i < end; i += t.width) {
    a.z[i] = a.x[i] > 0 ? a.x[i] : 0;
  }
}

BOTH void backwards(Thread t, Arrays a) {
  for (int64_t i = int64_t{a.n} - 1 - t.first(); i >= 0; i -= t.stride()) {
    a.z[i] = a.x[a.n - 1 - i];
  }
}

BOTH void by_pointers(Thread t, Arrays a) {
  __gm__ int32_t* to = a.z + t.first();
  __gm__ const int32_t* from = a.x + t.first();
  do {
    *to = *from + 1;
    to += t.stride();
    from += t.stride();
  } while (from < a.x + a.n);
}

BOTH void transposing(Thread t, Arrays a) {
  const uint32_t row = (t.block * 2 + t.z) * t.height + t.y;
  a.z[t.x * a.n + row] = a.x[row * a.n + t.x];
}

BOTH void broadcasting(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) {
    int32_t value = a.x[i] * a.y[0] + a.y[i % 256] - a.y[i / 512];
    if (a.absent != nullptr) {
      value += a.absent[i] + a.x[*a.absent];
    }
    a.z[i] = value;
  }
}

BOTH void bound_in_memory(Thread t, Arrays a) {
  for (int32_t i = t.first(); i < a.n + a.y[0]; i += t.stride()) {
    a.z[i] = i;
  }
}

BOTH void mathematics(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { reinterpret_cast<__gm__ float*>(a.z)[i] = expf(a.x[i] / 256.0F) / a.y[i]; }
}

// ---- Threads that must not be swept ----

// Only in its third block do the threads meet in the same words.
BOTH void clashing_in_one_block(Thread t, Arrays a) {
  a.z[t.block * t.width + t.x * (t.block == 2 ? 0 : 1)] = a.x[t.first()];
}

// The read gains on the write by whole lines, and meets it in the third block.
BOTH void catching_up(Thread t, Arrays a) {
  const int32_t block = t.block;
  const int32_t x = t.x;
  a.z[block * 256 + x] = a.z[block * 384 - 255 + x];
}

BOTH void wrapping_in_one_block(Thread t, Arrays a) {
  a.z[static_cast<uint8_t>(t.first() + 32)] = 7;
}

BOTH void shifting(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { a.x[i] = a.x[i + 1]; }
}

BOTH void one_target(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { a.z[t.block] += a.x[i]; }
}

BOTH void lone_thread(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) {
    a.y[0] += a.x[i];
    a.z[i] = a.y[0];
  }
}

BOTH void wrapping(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { a.z[static_cast<uint8_t>(i * 3)] = a.x[i]; }
}

BOTH void short_rows(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { a.z[i] = a.y[i % 24]; }
}

BOTH void gathering(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { a.z[i] = a.y[a.x[i] + 1000]; }
}

// ---- For the device alone ----

__simt_callee__ __attribute__((always_inline)) inline void through_ub(Thread t, Arrays a) {
  __ubuf__ int32_t tile[2 * 8192];
  for (int32_t i = t.x; i < a.n; i += t.width) {
    tile[2 * i] = a.x[t.block * a.n + i];
    a.z[t.block * a.n + i] = tile[2 * i] + 1;
  }
}

__simt_callee__ __attribute__((always_inline)) inline void parting_in_ub(Thread t, Arrays a) {
  __ubuf__ int32_t tile[8192];
  for (int32_t i = t.x; i < a.n; i += t.width) {
    tile[i] = 5;
    if (a.x[i] > 0) {
      tile[i] = a.y[i];
    }
    a.z[t.block * a.n + i] = tile[i];
  }
}

__simt_callee__ __attribute__((always_inline)) inline void halves(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) {
    reinterpret_cast<__gm__ half*>(a.z)[i] = __float2half_rn(a.x[i]) * half(a.y[i]);
  }
}

__simt_callee__ __attribute__((always_inline)) inline void dividing_by_zero(Thread t, Arrays a) {
  FOR_EACH_ELEMENT(i) { a.z[i] = 7 / (a.x[i] + 1); }
}

__simt_callee__ __attribute__((always_inline)) inline void using_unset(Thread t, Arrays a) {
  int32_t last;
  FOR_EACH_ELEMENT(i) {
    if (a.x[i] > 0) {
      last = a.x[i];
    }
    a.z[i] = last + 1;
  }
}

#define RUN(body, ...) bench.run<body>(#body, __VA_ARGS__)
#define RUN_ON_DEVICE(body, ...) bench.run_on_device<body>(#body, __VA_ARGS__)

void run_right_kernels(Bench& bench) {
  RUN(one_each, 80, 200, 15'900);
  RUN(one_each, 150, 1024, 150'000);
  RUN(adding<uint8_t>, 3, 256, 50'001);
  RUN(adding<int16_t>, 3, 256, 50'001);
  RUN(adding<int64_t>, 3, 256, 50'001);
  RUN(loading_again, 3, 128, 10'001);
  RUN(parting_over_a_load, 3, 128, 10'001);
  RUN(late_starters, 4, 256, 5'000);
  RUN(late_starters, 4, 256, 300);
  RUN(rows_in_range, 5, dim3(64, 4), 300);
  RUN(striding, 3, 96, 10'001);
  RUN(striding, 2, 40, kWords - 1);  // Threads give way, and the last turn reaches the next array.
  RUN(striding, 3, 1024, kWords - 100);
  RUN(in_place, 4, 1024, 20'000);
  RUN(in_place_off_blocks, 70, 64, 9'000);
  RUN(copy<Bytes>, 2, 128, 5'000);
  RUN(copy<Wide>, 2, 128, 3'000);
  RUN(copy<Pixel>, 2, 512, 30'000);
  RUN(fields, 2, 72, 3'000);
  RUN(whole_structs, 2, 64, 3'000);
  RUN(off_alignment, 2, 64, 3'000);
  RUN(parting, 3, 128, 10'001);
  RUN(parting, 1, 33, 100'000);
  RUN(parting_in_arithmetic, 2, 256, 20'000);
  RUN(leaving_early, 2, 100, 20'000);
  RUN(unrolled, 2, 128, 5'000);
  RUN(a_run_each, 2, 64, 37);
  RUN(a_part_for_each_block, 7, 256, 20'000);
  RUN(backwards, 3, 64, 5'000);
  RUN(by_pointers, 3, 64, 5'000);
  RUN(transposing, 4, dim3(12, 5, 2), 64);
  RUN(transposing, 4, dim3(64, 3, 2), 64);
  RUN(broadcasting, 4, 128, 10'000);
  RUN(bound_in_memory, 2, 64, 5'000);
  RUN(mathematics, 2, 64, 2'000);
  RUN(mathematics, 1, 1000, 300'001);  // Long enough for workers.
  RUN_ON_DEVICE(through_ub, 2, 300, 8'000);
  RUN_ON_DEVICE(through_ub, 1, 64, 8'000);
  RUN_ON_DEVICE(parting_in_ub, 2, 64, 8'000);
  RUN_ON_DEVICE(halves, 2, 64, 2'000);

  RUN(clashing_in_one_block, 5, 64, 0);
  RUN(catching_up, 4, 64, 0);
  RUN(wrapping_in_one_block, 4, 64, 0);
  RUN(shifting, 1, 64, 1'000);
  RUN(one_target, 2, 64, 1'000);
  RUN(lone_thread, 1, 1, 100);
  RUN(wrapping, 1, 64, 1'000);
  RUN(short_rows, 2, 64, 1'000);
  RUN(gathering, 2, 64, 1'000);
  bench.run<bound_in_memory>("long_with_bound_in_memory", 1, 32, 300'000);
}

}  // namespace

extern "C" bool __real_shmsim_offer_sweep(const void* sweep, const void* arguments);
extern "C" bool __wrap_shmsim_offer_sweep(const void* sweep, const void* arguments) {
  const bool is_done = !g_declines && __real_shmsim_offer_sweep(sweep, arguments);
  ++g_offers;
  g_declined += is_done ? 0 : 1;
  return is_done;
}

// Usage: sweeps right|faulty [decline]
int main(int argc, char** argv) {
  g_declines = argc > 2;
  Bench bench;
  if (std::string_view(argv[1]) == "right") {
    run_right_kernels(bench);
  } else {
    RUN_ON_DEVICE(using_unset, 2, 64, 5'000);
    RUN_ON_DEVICE(dividing_by_zero, 2, 64, 5'000);
  }
}
