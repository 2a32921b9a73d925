// Ways of writing that production code has, and the vendor's compiler accepts.
#include "tests/tools/project.h"

namespace shmsim::test {
namespace {

class Dialect : public Project {
 protected:
  std::string run_program(const std::string& source, Words flags = {}) {
    write_main();
    write("a.asc", source);
    flags.insert(flags.end(), {"-Wall", "-Werror", "a.asc", "main.cpp", "-o", "app"});
    build(flags);
    return output();
  }
};

constexpr const char* kCountCores = R"(
    #include "shmsim/ascendc/atomic.h"
    __aicore__ inline void count(int* words) {
      using namespace shmsim::ascendc;
      update(AtomicKind::add, words + (g_coreType == AscendC::AIC ? 0 : 1), 1);
    })";

TEST_F(Dialect, ReadsSidesInBracketsAndLeavesOtherBracketsAlone) {
  EXPECT_EQ(run_program(R"(
    #ifdef __CCE__
    #define BOTH __forceinline__ [host, aicore]
    #endif
    #define AT(table) table[aicore]
    struct Pair {
      BOTH explicit Pair(int value) : first(value) {}
      [aicore, host] ~Pair() {}
      template <int kFactor> BOTH int times() const { return first * kFactor; }
      int first;
    };
    inline int side() { return 1; }
    inline [aicore] int side() { return 2; }
    __global__ [aicore] __vector__ void kernel(int* words, int from_host) {
      words[0] = Pair(side()).times<3>();
      words[1] = from_host;
    }
    void launch(int* words) {
      int host = 1, aicore = 0, table[] = {10, 20};
      auto pick = [host, aicore]() mutable { return host + aicore; };
      kernel<<<1>>>(words, Pair(side()).times<100>() + AT(table) + (table[aicore] and pick()));
    })"),
            "6 111");
}

TEST_F(Dialect, HasTheBuiltInCallsWithoutAHeader) {
  EXPECT_EQ(run_program(R"(
    #ifdef __CCE_AICORE__
    using Tile = __ubuf__ int*;
    __tf__ [aicore] void fill(Tile __out__ tile, int value) {
      vector_dup((__ubuf__ int*)__cce_get_tile_ptr(tile), value, 1, 1, 1, 8, 8);
    }
    #endif
    __global__ __vector__ void kernel(int* words) {
      fill(Tile(64), 5 + get_block_num());
      set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
      wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
      copy_ubuf_to_gm_align_b32(words, Tile(64), 0, 1, 8, 0, 0, 0, 0);
    }
    void launch(int* words) { kernel<<<1>>>(words); })"),
            "6 6");
}

TEST_F(Dialect, LeavesTheirNamesToAFileThatDoesNotNeedThem) {
  EXPECT_EQ(run_program(R"(
    constexpr int vadd = 3, inc = 4;
    __global__ __vector__ void kernel(int* words) { words[0] = vadd; words[1] = inc; }
    void launch(int* words) { kernel<<<1>>>(words); })"),
            "3 4");
}

TEST_F(Dialect, MakesStaticConstantsWithDeviceConstructors) {
  EXPECT_EQ(run_program(R"(
    #include "kernel_operator.h"
    template <int kFixed> struct Length {
      __aicore__ Length(int given) { if constexpr (kFixed < 0) value = given; }
      int value = std::max(kFixed, 0);
    };
    struct Free : Length<-1> { using Length::Length; };
    template <typename Shape> struct Array {
      static const Shape usual;
      __aicore__ Array(const Shape& shape = usual) : length(shape.value) {}
      int length;
    };
    template <typename Shape> const Shape Array<Shape>::usual{7};
    __global__ __vector__ void kernel(int* words) {
      words[0] = Array<Length<2>>().length;
      words[1] = Array<Free>().length;
    }
    void launch(int* words) { kernel<<<1>>>(words); })"),
            "2 7");
}

TEST_F(Dialect, LetsKernelsCallPlainMembersAndOmitTemplateArguments) {
  EXPECT_EQ(run_program(R"(
    #include <algorithm>
    #include <string>
    #include "shmsim/ascendc/intrinsics/scalar.h"
    using half = __fp16;
    struct Cursor {
      int left() const { return 7; }
      int side() const { return 1; }
      __aicore__ int side() const { return 2; }
      int length() const { return std::string("on the host").size(); }
      template <typename T> __aicore__ T twice(T value) const { return value + value; }
    };
    template <typename T> __aicore__ inline int use(T cursor) {
      return min(cursor.left(), 9U) + 10 * cursor.side() + 100 * cursor.template twice(__fp16(1.5));
    }
    __aicore__ inline int with_library(int value) { using namespace std; return max(value, 3); }
    __global__ __vector__ void kernel(int* words, int length) {
      words[0] = use(Cursor());
      words[1] = with_library(length);
    }
    void launch(int* words) { kernel<<<1>>>(words, Cursor().length()); })"),
            "327 11");
}

TEST_F(Dialect, LaunchesKernelsThatOnlyOneCoreTypesPassSees) {
  write("kernels.asc", kCountCores + std::string(R"(
    struct Table { int values[20]; };
    #if __DAV_C220_VEC__
    extern "C" __global__ __aicore__ void on_vector(int* words, Table table) {
      for (int turn = 0; turn < table.values[19]; ++turn) count(words);
    }
    #elif defined(__DAV_C220_CUBE__)
    __global__ __aicore__ void on_cube(int* words) { count(words); }
    #endif)"));
  EXPECT_EQ(run_program(R"(
    struct Table { int values[20]; };
    extern "C" __global__ __aicore__ void on_vector(int* words, Table table);
    __global__ __aicore__ void on_cube(int* words);
    void launch(int* words) {
      Table table = {};
      table.values[19] = 5;
      on_vector<<<3>>>(words, table);
      on_cube<<<2>>>(words);
    })",
                        {"kernels.asc"}),
            "2 15");
}

TEST_F(Dialect, GivesAKernelWithoutATypeThatOfItsArchOrOfItsWork) {
  const std::string kernel = kCountCores + std::string(R"(
    #include "shmsim/ascendc/cube/load.h"
    using namespace AscendC;
    __global__ __aicore__ void kernel(int* words) {
      count(words);
      if (COPIES) DataCopy(LocalTensor<int>(TPosition::VECIN, 0, 8), LocalTensor<int>(TPosition::VECIN, 32, 8), 8);
      if ASCEND_IS_AIC {
        if (FILLS) Fill(LocalTensor<half>(TPosition::A1, 0, 16), InitConstValueParams<half>(1, 1, 0, 0));
      }
    }
    void launch(int* words) { kernel<<<2>>>(words); })");
  EXPECT_EQ(run_program(kernel, {"-DCOPIES=1", "-DFILLS=0"}), "0 2");
  EXPECT_EQ(run_program(kernel, {"-DCOPIES=1", "-DFILLS=1"}), "2 4");
  EXPECT_EQ(run_program(kernel, {"-DCOPIES=0", "-DFILLS=0", "--cce-aicore-arch=dav-c220-vec"}),
            "0 2");
  EXPECT_EQ(run_program(kernel, {"-DCOPIES=0", "-DFILLS=1", "--cce-aicore-arch=dav-c220-cube"}),
            "2 0");
}

TEST_F(Dialect, TakesAKernelsTypeFromItsOlderAttributes) {
  EXPECT_EQ(run_program(kCountCores + std::string(R"(
    __global__ __aicore__ __attribute__((aic)) void on_cube(int* words) { count(words); }
    __global__ __aicore__ __attribute__((aiv)) void on_vector(int* words) { count(words); }
    void launch(int* words) {
      on_cube<<<2>>>(words);
      on_vector<<<3>>>(words);
    })")),
            "2 3");
}

TEST_F(Dialect, ReportsADivisionByZeroOnlyOnceItsResultIsUsed) {
  write_main();
  write("a.asc", R"(#include <stdlib.h>
    __global__ __vector__ void kernel(int* words, int zero, int lowest, bool uses) {
      int next = 7 % zero;
      for (int turn = 0; turn < 3 + zero; ++turn) next += turn;
      words[0] = lowest / (zero - 1);
      if (uses) words[1] = next;
    }
    void launch(int* words) { kernel<<<1>>>(words, 0, -2147483647 - 1, getenv("USES")); })");
  for (const char* level : {"-O0", "-O2"}) {
    build({level, "a.asc", "main.cpp", "-o", "app"});
    EXPECT_EQ(output(), "-2147483648 0");
    const Result used = execute({"env", "USES=1", "./app"});
    EXPECT_EQ(used.status, 66);
    EXPECT_TRUE(contains(used.err, "a.asc:3:20: error: ")) << used;
    EXPECT_TRUE(contains(used.err, "divides an integer by zero")) << used;
    EXPECT_TRUE(contains(used.err, "a.asc:6:")) << used;
  }
}

TEST_F(Dialect, TakesATemplatesOwnConstantAsATemplateArgument) {
  EXPECT_EQ(run_program(R"(
    struct Trait { int factor; };
    template <const Trait& kTrait> struct Scaler { int by = kTrait.factor; };
    template <const Trait& kTrait> __aicore__ int scaled(int value) {
      const Trait* volatile trait = &kTrait;
      return value * trait->factor * Scaler<kTrait>().by;
    }
    template <typename T> __aicore__ int by_nine(T* value) {
      static constexpr Trait kTrait = {3};
      return scaled<kTrait>(*(int*)value);
    }
    template <typename T, auto kTrait> __aicore__ int pointed() { return kTrait->factor; }
    template <typename T> __aicore__ int by_address() {
      static constexpr Trait kTrait = {1000};
      return pointed<T, &kTrait>();
    }
    template <typename T> struct Other {
      __aicore__ int by_four(T value) {
        static constexpr Trait kTrait = {2};
        static constexpr Trait kOwn = {sizeof(T)};
        return scaled<kTrait>(int(value)) + scaled<kOwn>(100);
      }
    };
    __global__ __vector__ void kernel(int* words) {
      unsigned five = 5;
      words[0] = by_nine(&five) + by_address<char>();
      words[1] = Other<char>().by_four(1) + Other<short>().by_four(2);
    }
    void launch(int* words) { kernel<<<1>>>(words); })"),
            "1045 512");
}

TEST_F(Dialect, FindsKernelInstancesThatOnlyTheLibraryAsksFor) {
  EXPECT_EQ(run_program(R"(
    #include <functional>
    #include <thread>
    #include "acl/acl.h"
    template <typename T> __global__ __vector__ void kernel(int* word) { *word = sizeof(T); }
    void launch(int* words) {
      const auto start = [](auto value, int* word) {
        aclrtSetDevice(0);
        kernel<decltype(value)><<<1>>>(word);
        aclrtSynchronizeDevice();
      };
      const std::function<void(short, int*)> erased = start;
      erased(0, words);
      std::thread(start, 0L, words + 1).join();
    })"),
            "2 8");
}

TEST_F(Dialect, LeavesRoomForAProgramsOwnCeil) {
  write("a.asc", R"(
    #include "kernel_operator.h"
    using namespace AscendC;
    static_assert(Ceil(9, 4U) == 3 && Ceil(int64_t{1} << 40, int64_t{2}) == int64_t{1} << 39);
    template <typename T, typename U> constexpr T Ceil(T, U) { return 77; }
    static_assert(Ceil(size_t{9}, 4) == 77);)");
  build({"-fsyntax-only", "a.asc"});
}

TEST_F(Dialect, HasDataTypesAsMacrosOnlyInAnOperatorsBuild) {
  write("a.asc", R"(
    #include "kernel_tiling/kernel_tiling.h"
    #ifdef ORIG_DTYPE_X
    #if ORIG_DTYPE_X == DT_FLOAT || ORIG_DTYPE_X != 27
    #error no macros
    #endif
    #else
    enum class Own { DT_FLOAT, FORMAT_ND };
    static_assert(AscendC::DT_FLOAT16 == 1);
    #endif)");
  build({"-fsyntax-only", "a.asc"});
  build({"-fsyntax-only", "-DORIG_DTYPE_X=DT_BF16", "a.asc"});
}

}  // namespace
}  // namespace shmsim::test
