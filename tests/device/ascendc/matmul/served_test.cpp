// Matmul on vector cores, whose cube core serves them.
#include "tests/device/ascendc/matmul/matrices.h"

namespace shmsim::test::served {
namespace {

using namespace AscendC;

// Each vector core multiplies rows of its own with the same B.
constexpr int kCores = 4;
constexpr int kM = 48, kN = 80, kK = 96;

struct Arguments {
  TCubeTiling tiling;
  uint8_t* a;
  uint8_t* b;
  uint8_t* bias;
  uint8_t* c;
  uint8_t* workspace;
};

struct Job {
  Grid a = Grid::random(kCores * kM, kK, 1);
  Grid b = Grid::random(kK, kN, 2);
  Grid bias = Grid::random(1, kN, 3);
  Grid product = times(a, b, &bias);
  Stored left{a, ElementType::float16}, right{b, ElementType::float16};
  Stored added{bias, ElementType::float32};
  Stored c{Grid(kCores * kM, kN), ElementType::float32};
  Stored workspace{Grid(kCores * kM, kN), ElementType::float32};
  Arguments in = {tiling_of(kM, kN, kK), left.data(), right.data(),
                  added.data(),          c.data(),    workspace.data()};
};

using InUb = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;
using ToUb = Matmul<InGm<half>, InGm<half>, InUb, InGm<float>>;

template <typename Mm>
__aicore__ void set_up(Mm& mm, const Arguments& in) {
  mm.SetTensorA(as<half>(in.a)[GetBlockIdx() * kM * kK]);
  mm.SetTensorB(as<half>(in.b));
  mm.SetBias(as<float>(in.bias));
}

__aicore__ GlobalTensor<float> own_part(uint8_t* matrix) {
  return as<float>(matrix)[GetBlockIdx() * kM * kN];
}

// Passes a tile from VECIN through the vector unit to GM.
struct Passage {
  __aicore__ explicit Passage(TPipe& pipe) {
    pipe.InitBuffer(in, 2, kM * kN * sizeof(float));
    pipe.InitBuffer(out, 1, kM * kN * sizeof(float));
  }

  __aicore__ void send(const LocalTensor<float>& tile, const GlobalTensor<float>& to, int m,
                       int n) {
    in.EnQue(tile);
    const LocalTensor<float> copy = out.AllocTensor<float>();
    Adds(copy, in.DeQue<float>(), 0.0F, m * n);
    in.FreeTensor(tile);
    out.EnQue(copy);
    DataCopy(to, out.DeQue<float>(), DataCopyParams(m, n / 8, 0, (kN - n) / 8));
    out.FreeTensor(copy);
  }

  TQue<TPosition::VECIN, 2> in;
  TQue<TPosition::VECOUT, 1> out;
};

enum class Way { all, all_later, all_to_ub, tiles, tiles_to_both, ahead, kept, kept_in_gm };

__global__ __mix__(1, 2) void multiply(Arguments in, Way way) {
  TPipe pipe;
  ToUb mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &in.tiling);
  Passage passage(pipe);
  set_up(mm, in);
  const GlobalTensor<float> c = own_part(in.c);
  if (way == Way::all) {
    return mm.IterateAll(c);
  }
  if (way <= Way::all_to_ub) {
    const LocalTensor<float> all = passage.in.AllocTensor<float>();
    if (way == Way::all_to_ub) {
      mm.IterateAll(all);
    } else {
      mm.IterateAll<false>(own_part(in.workspace), 0, false, true);
      mm.WaitIterateAll();
      DataCopy(all, own_part(in.workspace), kM * kN);
    }
    return passage.send(all, c, kM, kN);
  }
  if (way >= Way::kept) {
    mm.SetWorkspace(own_part(in.workspace));
  }
  if (way > Way::kept) {
    mm.Iterate<false>();
  }
  const auto has_tile = [&](int index) {
    return way < Way::ahead ? mm.Iterate() : way > Way::kept ? index < 4 : mm.Iterate<false>();
  };
  for (int index = 0; has_tile(index); ++index) {
    const int row = in.tiling.iterateOrder == 0 ? index % 2 : index / 2;
    const int column = in.tiling.iterateOrder == 0 ? index / 2 : index % 2;
    const int m = row == 0 ? 32 : kM - 32;
    const int n = column == 0 ? 64 : kN - 64;
    const LocalTensor<float> tile = passage.in.AllocTensor<float>();
    if (way == Way::tiles) {
      mm.GetTensorC(tile, 0, true);
    } else if (way == Way::tiles_to_both) {
      mm.GetTensorC(own_part(in.workspace)[row * 32 * kN + column * 64 * m], tile, 0, true);
    } else if (way == Way::kept_in_gm) {
      DataCopy(tile, mm.GetTensorC<false>(), m * n);
    } else {
      mm.GetTensorC<false>(tile);
    }
    passage.send(tile, c[row * 32 * kN + column * 64], m, n);
  }
  mm.End();
}

TEST(ServedMatmul, DeliversItsResultInEveryWay) {
  for (int way = 0; way <= static_cast<int>(Way::kept_in_gm); ++way) {
    SCOPED_TRACE(way);
    Job job;
    job.in.tiling.iterateOrder = way % 2;
    multiply<<<kCores / 2, 0, nullptr>>>(job.in, static_cast<Way>(way));
    job.c.expect(job.product);
    if (static_cast<Way>(way) == Way::tiles_to_both) {
      job.workspace.expect(job.product.part(0, 0, 32, 64));
    }
  }
}

// The second vector core of a pair has no work.
__global__ __mix__(1, 2) void multiply_alone(Arguments in, __kfc_workspace__ uint8_t* workspace,
                                             uint64_t* addresses) {
  if (GetSubBlockIdx() == 1) {
    return;
  }
  TPipe pipe;
  ToUb mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &in.tiling);
  set_up(mm, in);
  mm.IterateAll(own_part(in.c));
  if (GetBlockIdx() == 0) {
    addresses[0] = reinterpret_cast<uint64_t>(GetSysWorkSpacePtr());
    addresses[1] = reinterpret_cast<uint64_t>(workspace);
  }
}

TEST(ServedMatmul, NeedsOnlyOneVectorCoreAndSplitsItsWorkspace) {
  Job job;
  const DeviceArray<uint64_t> addresses(2);
  multiply_alone<<<kCores / 2, 0, nullptr>>>(job.in, job.in.workspace, addresses.data());
  job.product.for_each([&](int i, int j) { job.product(i, j) *= 1 - i / kM % 2; });
  job.c.expect(job.product);
  const auto start = reinterpret_cast<uint64_t>(job.in.workspace);
  EXPECT_EQ(addresses.read(), (std::vector<uint64_t>{start, start + (16 << 20)}));
}

enum class Source { ub, l1_from_gm, l1_from_ub, l1_padded };

// Two objects: the first takes A and the bias from UB, and the second takes A from L1.
__global__ __mix__(1, 2) void multiply_local(Arguments in, Source source) {
  TPipe pipe;
  Matmul<MatmulType<TPosition::VECOUT, CubeFormat::ND, half>, InGm<half>, InGm<float>,
         MatmulType<TPosition::VECOUT, CubeFormat::ND, float>>
      from_ub;
  Matmul<MatmulType<TPosition::TSCM, CubeFormat::NZ, half>, InGm<half>, InGm<float>> from_l1;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), from_ub, &in.tiling, from_l1, &in.tiling);
  const GlobalTensor<half> own_a = as<half>(in.a)[GetBlockIdx() * kM * kK];
  const LocalTensor<half> a(TPosition::VECOUT, 0, kM * kK);
  const LocalTensor<float> bias(TPosition::VECOUT, 2 * kM * kK, kN);
  DataCopy(a, own_a, kM * kK);
  DataCopy(bias, as<float>(in.bias), kN);
  drain();
  if (source == Source::ub) {
    set_up(from_ub, in);
    from_ub.SetTensorA(a);
    from_ub.SetBias(bias);
    return from_ub.IterateAll(own_part(in.c));
  }
  TSCM<TPosition::GM> queue;
  pipe.InitBuffer(queue, 1, kM * kK * sizeof(half));
  const LocalTensor<half> in_l1 = queue.AllocTensor<half>();
  const Nd2NzParams shape(1, kM, kK, 0, kK, kM, 1, 0);
  if (source == Source::l1_from_gm) {
    DataCopy(in_l1, own_a, shape);
  } else if (source == Source::l1_from_ub) {
    DataCopy(in_l1, a, shape);
  } else {
    DataCopyPad(in_l1, a, DataCopyParams(kM, kK * sizeof(half), 0, 0), shape);
  }
  queue.EnQue(in_l1);
  set_up(from_l1, in);
  from_l1.SetTensorA(queue.DeQue<half>());
  from_l1.IterateAll(own_part(in.c));
  queue.FreeTensor(in_l1);
}

TEST(ServedMatmul, ReadsFromUbAndL1) {
  for (const Source source :
       {Source::ub, Source::l1_from_gm, Source::l1_from_ub, Source::l1_padded}) {
    SCOPED_TRACE(static_cast<int>(source));
    Job job;
    multiply_local<<<kCores / 2, 0, nullptr>>>(job.in, source);
    job.c.expect(job.product);
  }
}

// The first product stays in L1, and is then multiplied by the transpose of the top of B.
__global__ __mix__(1, 2) void multiply_twice(Arguments in, TCubeTiling next) {
  using InL1 = MatmulType<TPosition::TSCM, CubeFormat::NZ, half>;
  TPipe pipe;
  Matmul<InGm<half>, InGm<half>, InL1, InGm<float>> first;
  Matmul<InL1, InGm<half>, InGm<float>> second;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), first, &in.tiling, second, &next);
  TSCM<TPosition::GM> queue;
  pipe.InitBuffer(queue, 1, kM * kN * sizeof(half));
  const LocalTensor<half> between = queue.AllocTensor<half>();
  set_up(first, in);
  first.IterateAll(between);
  second.SetTensorA(between);
  second.SetTensorB(as<half>(in.b), true);
  second.IterateAll(own_part(in.c));
  queue.FreeTensor(between);
}

TEST(ServedMatmul, KeepsAResultInL1) {
  Job job;
  multiply_twice<<<kCores / 2, 0, nullptr>>>(job.in, tiling_of(kM, kN, kN));
  job.c.expect(times(job.product, job.b.part(0, 0, kN, kN).transposed()));
}

constexpr MatmulConfig kOneBias = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(
    MatmulBatchParams{true, BatchMode::BATCH_LESS_THAN_L1, false});

// The rows of the first two vector cores are a batch of two for one of them.
__global__ __mix__(1, 1) void multiply_batch_to_ub(Arguments in, bool by_workspace) {
  using Stack = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
  using Out = MatmulType<TPosition::VECIN, CubeFormat::ND, float, false, LayoutMode::NORMAL>;
  TPipe pipe;
  Matmul<Stack, Stack, Out, InGm<float>, kOneBias> mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &in.tiling);
  set_up(mm, in);
  const LocalTensor<float> both(TPosition::VECIN, 0, 2 * kM * kN);
  if (by_workspace) {
    mm.SetWorkspace(as<float>(in.workspace));
    mm.IterateNBatch<false>(1, 2, 1, false);
    mm.GetBatchTensorC<false>(both, 2, 1);
  } else {
    mm.IterateBatch(both, 2, 1, true);
  }
  DataCopy(as<float>(in.c), both, 2 * kM * kN);
}

TEST(ServedMatmul, DeliversABatchToUb) {
  for (const bool by_workspace : {false, true}) {
    Job job;
    multiply_batch_to_ub<<<1, 0, nullptr>>>(job.in, by_workspace);
    job.c.expect(job.product.part(0, 0, 2 * kM, kN));
  }
}

using Shared = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
constexpr MatmulConfig kDualMaster =
    GetNormalConfig(false, false, false, BatchMode::BATCH_LESS_THAN_L1, true, IterateOrder::UNDEF,
                    ScheduleType::INNER_PRODUCT, true, true);

// The product is added to C, so it would show if it ran for both vector cores. Each then copies it.
template <const auto& config>
__global__ __mix__(1, 2) void multiply_once(Arguments in) {
  TPipe pipe;
  Matmul<Shared, Shared, InGm<float>, InGm<float>, config> mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &in.tiling);
  mm.SetTensorA(as<half>(in.a));
  mm.SetTensorB(as<half>(in.b));
  mm.SetBias(as<float>(in.bias));
  mm.IterateAll(as<float>(in.workspace), 1);
  if ASCEND_IS_AIV {
    Passage passage(pipe);
    const LocalTensor<float> all = passage.in.AllocTensor<float>();
    DataCopy(all, as<float>(in.workspace), kM * kN);
    passage.send(all, own_part(in.c), kM, kN);
  }
}

TEST(ServedMatmul, RunsOnceForAPairThatSharesItsFactors) {
  for (const bool is_dual_master : {false, true}) {
    Job job;
    if (is_dual_master) {
      multiply_once<kDualMaster><<<1, 0, nullptr>>>(job.in);
    } else {
      multiply_once<CFG_NORM><<<1, 0, nullptr>>>(job.in);
    }
    Grid twice(2 * kM, kN);
    twice.for_each([&](int i, int j) { twice(i, j) = job.product(i % kM, j); });
    job.c.expect(twice);
  }
}

#if SHMSIM_ARCH == 3510

template <template <const auto&, typename...> class Policy>
__global__ __mix__(1, 2) void multiply_split(Arguments in, int m, int n) {
  TPipe pipe;
  Matmul<Shared, Shared, InUb, InGm<float>, CFG_NORM, MatmulCallBackFunc<>, Policy> mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &in.tiling);
  Passage passage(pipe);
  set_up(mm, in);
  mm.SetTail(32, 64);
  mm.Iterate();
  const LocalTensor<float> tile = passage.in.AllocTensor<float>();
  mm.GetTensorC(tile, 0, true);
  passage.send(tile, as<float>(in.c)[GetSubBlockIdx() * (m % 32 * kN + n % 64)], m, n);
}

TEST(ServedMatmul, GivesEachVectorCoreHalfOfATile) {
  for (const bool by_rows : {false, true}) {
    Job job;
    if (by_rows) {
      multiply_split<Impl::Detail::SplitMMatmulPolicy><<<1, 0, nullptr>>>(job.in, 16, 64);
    } else {
      multiply_split<Impl::Detail::SplitNMatmulPolicy><<<1, 0, nullptr>>>(job.in, 32, 32);
    }
    Grid expected(32, kN);
    expected.for_each([&](int i, int j) { expected(i, j) = j < 64 ? job.product(i, j) : 0; });
    job.c.expect(expected);
  }
}

#endif

constexpr int kLoops = 2, kGroups = 3;

template <LayoutMode layout>
__global__ __mix__(1, 1) void multiply_batches(Arguments in, int of_b) {
  TPipe pipe;
  Matmul<MatmulType<TPosition::GM, CubeFormat::ND, half, false, layout>,
         MatmulType<TPosition::GM, CubeFormat::ND, half, true, layout>,
         MatmulType<TPosition::GM, CubeFormat::ND, float, false, layout>, InGm<float>>
      mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &in.tiling);
  set_up(mm, in);
  mm.SetTensorB(as<half>(in.b), true);
  mm.SetWorkspace(as<float>(in.c));
  mm.template IterateNBatch<false>(kLoops, kGroups, of_b, false);
  for (int loop = 0; loop < kLoops; ++loop) {
    mm.template GetBatchTensorC<false>(kGroups, of_b);
  }
}

// The matrices of a batch as one grid.
Grid stack(const std::vector<Grid>& all, LayoutMode layout) {
  const int count = all.size(), rows = all[0].rows, columns = all[0].columns;
  const int across = layout == LayoutMode::NORMAL  ? 1
                     : layout == LayoutMode::BSNGD ? count / kLoops
                                                   : count;
  Grid grid(count / across * rows, across * columns);
  grid.for_each([&](int i, int j) {
    grid(i, j) = all[i / rows * across + j / columns](i % rows, j % columns);
  });
  return grid;
}

TEST(ServedMatmul, MultipliesBatchesInEveryLayout) {
  const struct {
    LayoutMode layout;
    int of_b;
    int of_c;
  } cases[] = {{LayoutMode::NORMAL, kGroups, kGroups},
               {LayoutMode::NORMAL, 1, kGroups},
               {LayoutMode::BSNGD, 1, kGroups},
               {LayoutMode::BSNGD, kGroups, 1},
               {LayoutMode::SBNGD, kGroups, kGroups}};
  for (const auto& [layout, of_b, of_c] : cases) {
    SCOPED_TRACE(testing::Message() << static_cast<int>(layout) << ' ' << of_b << ' ' << of_c);
    const Grid bias = Grid::random(kLoops * of_c, kN, 3);
    std::vector<Grid> a, b, c;
    for (int index = 0; index < kLoops * kGroups; ++index) {
      a.push_back(Grid::random(kM, kK, 10 + index));
      if (index % (kGroups / of_b) == 0) {
        b.push_back(Grid::random(kN, kK, 20 + index));
      }
      if (index % (kGroups / of_c) == 0) {
        const Grid row = bias.part(c.size(), 0, 1, kN);
        c.push_back(times(a.back(), b.back().transposed(), &row));
      } else {
        const Grid more = times(a.back(), b.back().transposed());
        more.for_each([&](int i, int j) { c.back()(i, j) += more(i, j); });
      }
    }
    const Stored left(stack(a, layout), ElementType::float16);
    const Stored right(stack(b, layout), ElementType::float16), added(bias, ElementType::float32);
    const Stored result(Grid(c.size() * kM, kN), ElementType::float32);
    matmul_tiling::BatchMatmulTiling chooser;
    chooser.SetShape(kM, kN, kK);
    chooser.SetFixSplit(32, 64);
    chooser.EnableBias(true);
    chooser.SetALayout(kLoops, kM, 1, kGroups, kK);
    chooser.SetBLayout(kLoops, kN, 1, of_b, kK);
    chooser.SetCLayout(kLoops, kM, 1, of_c, kN);
    Arguments in = {{}, left.data(), right.data(), added.data(), result.data(), nullptr};
    ASSERT_EQ(chooser.GetTiling(in.tiling), 0);
    if (layout == LayoutMode::NORMAL) {
      multiply_batches<LayoutMode::NORMAL><<<1, 0, nullptr>>>(in, of_b);
    } else if (layout == LayoutMode::BSNGD) {
      multiply_batches<LayoutMode::BSNGD><<<1, 0, nullptr>>>(in, of_b);
    } else {
      multiply_batches<LayoutMode::SBNGD><<<1, 0, nullptr>>>(in, of_b);
    }
    result.expect(stack(c, layout));
  }
}

enum class Mistake { no_wait, no_b, unregistered, one_too_many, early_wait };

__global__ __mix__(1, 2) void err(Arguments in, Mistake mistake) {
  TPipe pipe;
  ToUb mm;
  if (mistake == Mistake::unregistered) {
    mm.Init(&in.tiling);
    set_up(mm, in);
    return mm.IterateAll(own_part(in.c));
  }
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &in.tiling);
  mistake == Mistake::no_b ? mm.SetTensorA(as<half>(in.a)) : set_up(mm, in);
  if (mistake == Mistake::one_too_many) {
    mm.Iterate<false>();
    for (int tile = 0; tile < 5; ++tile) {
      mm.GetTensorC<false>(own_part(in.c));
    }
  }
  if (mistake == Mistake::early_wait) {
    mm.IterateAll<false>(own_part(in.workspace), 0, false, true);
  }
  mm.IterateAll<false>(own_part(in.c), 0, false, true);
  if (mistake != Mistake::no_wait) {
    mm.WaitIterateAll();
  }
  const LocalTensor<float> result(TPosition::VECIN, 0, 8);
  DataCopy(result, own_part(in.c), 8);
  result.SetValue(1, result.GetValue(0));
}

TEST(ServedMatmul, NamesMistakesAtTheLineOfTheCall) {
  const struct {
    Mistake mistake;
    const char* text;
  } cases[] = {{Mistake::no_wait, "mm.IterateAll<false>(own_part(in.c), 0"},
               {Mistake::early_wait, "[race]"},
               {Mistake::no_b, "before both SetTensorA and SetTensorB"},
               {Mistake::unregistered, "only in the scope of a REGIST_MATMUL_OBJ"},
               {Mistake::one_too_many, "more tiles than the 4"}};
  for (const auto& each : cases) {
    const Result result = run_alone(
        [&](int32_t*) {
          const Job job;
          err<<<1, 0, nullptr>>>(job.in, each.mistake);
        },
        true);
    EXPECT_EQ(result.status, 66) << result;
    EXPECT_TRUE(contains(result.err, each.text)) << result;
  }
}

}  // namespace
}  // namespace shmsim::test::served
