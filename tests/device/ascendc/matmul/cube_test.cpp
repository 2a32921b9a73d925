// Matmul on a cube core that makes the calls itself.
#include "tests/device/ascendc/matmul/matrices.h"

namespace shmsim::test::on_cube {
namespace {

using namespace AscendC;

struct Arguments {
  TCubeTiling tiling;
  uint8_t* a;
  uint8_t* b;
  uint8_t* c;
  uint8_t* bias = nullptr;
  bool turns_a = false;
  bool turns_b = false;
  uint8_t atomic = 0;
  uint64_t scale = 0;
  uint8_t* scales = nullptr;  // Of C or of A; or the indices of B.
  uint8_t* b_scales = nullptr;
};

template <typename Mm>
__aicore__ void set_up(Mm& mm, const Arguments& in) {
  using A = typename Mm::AType;
  using B = typename Mm::BType;
  mm.Init(&in.tiling);
  mm.SetTensorA(as<typename A::T>(in.a), in.turns_a);
  mm.SetTensorB(as<typename B::T>(in.b), in.turns_b);
  if (in.bias != nullptr) {
    mm.SetBias(as<typename Mm::BiasType::T>(in.bias));
  }
  if constexpr (ascendc::matmul::kIsScaled<A>) {
    mm.SetTensorScaleA(as<fp8_e8m0_t>(in.scales), in.turns_a);
    mm.SetTensorScaleB(as<fp8_e8m0_t>(in.b_scales), in.turns_b);
  } else if constexpr (ascendc::matmul::kIsSparse<B>) {
    mm.SetSparseIndex(global(in.scales));
  } else if (in.scales != nullptr) {
    mm.SetQuantVector(as<uint64_t>(in.scales));
  } else if (in.scale != 0) {
    mm.SetQuantScalar(in.scale);
  }
}

template <typename Mm>
__global__ __cube__ void multiply(Arguments in) {
  TPipe pipe;
  Mm mm;
  set_up(mm, in);
  mm.IterateAll(as<typename Mm::CType::T>(in.c), in.atomic);
  mm.End();
}

template <typename Mm>
void launch(const Arguments& in) {
  multiply<Mm><<<1, 0, nullptr>>>(in);
}

// A kernel, and how it wants its matrices.
struct Kind {
  const char* name;
  void (*launch)(const Arguments&);
  ElementType factors, c, bias;
  CubeFormat factor_format, c_format;
};

template <typename T, typename C, typename Bias, CubeFormat format = CubeFormat::ND,
          const auto& config = CFG_NORM>
Kind kind(const char* name) {
  return {name,
          launch<MatmulImpl<InGm<T, format>, InGm<T, format>, InGm<C, format>, InGm<Bias>, config>>,
          element_type_of<T>,
          element_type_of<C>,
          element_type_of<Bias>,
          format,
          format};
}

Grid laid_out(const Grid& grid, CubeFormat format, int panel_width, int row_unit = 16) {
  return format == CubeFormat::NZ ? grid.in_panels(panel_width, row_unit)
                                  : grid.transposed(format == CubeFormat::COLUMN_MAJOR);
}

void expect_product(const Kind& kind, const TCubeTiling& tiling, bool turns_a, bool turns_b) {
  SCOPED_TRACE(testing::Message() << kind.name << ' ' << tiling.M << 'x' << tiling.N << 'x'
                                  << tiling.Ka << " turned " << turns_a << turns_b);
  const Grid a = Grid::random(tiling.M, tiling.Ka, 1);
  const Grid b = Grid::random(tiling.Kb, tiling.N, 2);
  const Grid bias = Grid::random(1, tiling.N, 3);
  const int width = 256 / bits_of(kind.factors);
  const Grid expected = laid_out(times(a, b, &bias), kind.c_format, 16, 1);
  const Stored left(laid_out(a.transposed(turns_a), kind.factor_format, width), kind.factors);
  const Stored right(laid_out(b.transposed(turns_b), kind.factor_format, width), kind.factors);
  const Stored added(bias, kind.bias), c(Grid(expected.rows, expected.columns, 77), kind.c);
  kind.launch({tiling, left.data(), right.data(), c.data(), added.data(), turns_a, turns_b});
  c.expect(expected);
}

TEST(Matmul, MultipliesEveryTypeEitherWayRoundWithTails) {
  const Kind kinds[] = {
      kind<half, float, half>("half"),
      kind<bfloat16_t, bfloat16_t, float, CubeFormat::ND, CFG_MDL>("bfloat16"),
      kind<float, float, float>("float"),
      kind<int8_t, int32_t, int32_t, CubeFormat::ND, CFG_MDL>("int8"),
#if SHMSIM_ARCH == 2201
      kind<int4b_t, int32_t, int32_t>("int4"),
#else
      kind<fp8_e4m3fn_t, half, bfloat16_t>("fp8"),
      kind<half, float, float, CubeFormat::COLUMN_MAJOR>("column-major"),
#endif
  };
  for (const Kind& each : kinds) {
    const int odd = bits_of(each.factors) == 4 ? 0 : 1;
    // An A of 4 bits cannot be transposed.
    for (int turns = 0; turns < 4; turns += 2 - odd) {
      for (const TCubeTiling& tiling :
           {tiling_of(78 + odd, 100 + odd, 200 + odd, 64), tiling_of(2 - odd, 6 + odd, 10),
            tiling_of(48, 80, 130, 48, 80)}) {
        expect_product(each, tiling, (turns & 1) != 0, (turns & 2) != 0);
      }
    }
  }
}

TEST(Matmul, ReadsAndWritesNz) {
  for (const Kind& each : {kind<half, half, float, CubeFormat::NZ, CFG_MDL>("half"),
                           kind<float, float, float, CubeFormat::NZ>("float"),
                           kind<int8_t, int32_t, int32_t, CubeFormat::NZ>("int8")}) {
    for (int turns = 0; turns < 4; ++turns) {
      expect_product(each, tiling_of(80, 96, 160), (turns & 1) != 0, (turns & 2) != 0);
    }
  }
}

TEST(Matmul, RunsTheTilingsThatTheHostChooses) {
  namespace host = matmul_tiling;
  for (const auto [m, n, k] : {std::array{300, 520, 72}, {17, 40, 2300}, {1, 700, 40}}) {
    host::MatmulApiTiling chooser;
    chooser.SetAType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT, true);
    chooser.SetBType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT);
    chooser.SetOrgShape(m, n, k);
    chooser.EnableBias(true);
    optiling::TCubeTiling tiling;
    ASSERT_EQ(chooser.GetTiling(tiling), 0);
    expect_product(kind<float, float, float>("float"), tiling, true, false);
  }
}

struct Plain {
  Grid a = Grid::random(70, 90, 1);
  Grid b = Grid::random(90, 100, 2);
  Grid product = times(a, b);
  Stored left, right, c;
  Arguments in = {tiling_of(70, 100, 90), left.data(), right.data(), c.data()};

  explicit Plain(ElementType factors = ElementType::float16,
                 ElementType result = ElementType::float32)
      : left(a, factors), right(b, factors), c(Grid(70, 100, 5), result) {}
};

using Halves = MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<half>>;

TEST(Matmul, JoinsItsResultToWhatIsThere) {
  for (const uint8_t atomic : {1, 2, 3}) {
    Plain plain;
    plain.in.atomic = atomic;
    launch<Halves>(plain.in);
    for (double& value : plain.product.values) {
      value = atomic == 1 ? value + 5 : atomic == 2 ? std::max(value, 5.0) : std::min(value, 5.0);
    }
    plain.c.expect(plain.product);
  }
}

TEST(Matmul, ScalesItsResultAsAWholeOrByColumn) {
  const auto word = [](float scale) { return uint64_t{__builtin_bit_cast(uint32_t, scale)}; };
  std::vector<uint64_t> words;
  for (int column = 0; column < 100; ++column) {
    words.push_back(word(0.25F * (1 + column % 7)));
  }
  const DeviceArray<uint64_t> scales(words);
  for (const bool by_column : {false, true}) {
    Plain plain(ElementType::int8, ElementType::float16);
    plain.in.scale = word(0.5F);
    plain.in.scales = by_column ? reinterpret_cast<uint8_t*>(scales.data()) : nullptr;
    launch<MatmulImpl<InGm<int8_t>, InGm<int8_t>, InGm<half>, InGm<int32_t>>>(plain.in);
    plain.product.for_each(
        [&](int i, int j) { plain.product(i, j) *= by_column ? 0.25 * (1 + j % 7) : 0.5; });
    plain.c.expect(plain.product);
  }
}

TEST(Matmul, LeavesOutTheTilesBelowTheDiagonal) {
  Plain plain;
  launch<MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_NORM,
                    MatmulCallBackFunc<>, Impl::Detail::TrianUpperMatmulPolicy>>(plain.in);
  plain.product.for_each(
      [&](int i, int j) { plain.product(i, j) = i / 32 > j / 64 ? 5 : plain.product(i, j); });
  plain.c.expect(plain.product);
}

constexpr MatmulApiStaticTiling kConstant =
    GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(
        GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{70, 100, 90, 32, 32, 32}));

TEST(Matmul, NeedsNoTilingIfThatIsConstant) {
  Plain plain;
  plain.in.tiling = {};
  launch<MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, kConstant>>(plain.in);
  plain.c.expect(plain.product);
}

constexpr MatmulConfig kLongRows = GetNormalConfig(true);

TEST(Matmul, ReadsRowsThatAreTooFarApartForOneCopy) {
  constexpr int kStride = 66000;
  const Grid a = Grid::random(3, kStride, 1), b = Grid::random(40, 16, 2);
  const Stored left(a, ElementType::float16), right(b, ElementType::float16);
  const Stored c(Grid(3, 16), ElementType::float32);
  Arguments in = {tiling_of(3, 16, 40), left.data(), right.data(), c.data()};
  in.tiling.Ka = kStride;
  launch<MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, kLongRows>>(in);
  c.expect(times(a.part(0, 0, 3, 40), b));
}

TEST(Matmul, KeepsWithinItsBoundOnRoundedSums) {
  constexpr int kDepth = 1000;
  Grid a = Grid::random(20, kDepth, 1, -9999, 9999), b = Grid::random(kDepth, 20, 2, -9999, 9999);
  const Stored left(a, ElementType::float32), right(b, ElementType::float32);
  const DeviceArray<float> c(20 * 20);
  launch<MatmulImpl<InGm<float>, InGm<float>, InGm<float>>>(
      {tiling_of(20, 20, kDepth), left.data(), right.data(), reinterpret_cast<uint8_t*>(c.data())});
  const Grid exact = times(a, b);
  for (Grid* factor : {&a, &b}) {
    factor->for_each([&](int i, int j) { (*factor)(i, j) = std::abs((*factor)(i, j)); });
  }
  const Grid magnitudes = times(a, b);
  const std::vector<float> found = c.read();
  exact.for_each([&](int i, int j) {
    EXPECT_NEAR(found[20 * i + j], exact(i, j), (kDepth + 1) * 0x1p-24 * magnitudes(i, j));
  });
}

// A is read from one row further on, and C goes out through ReLU.
__aicore__ void copy_next_rows(const LocalTensor<int8_t>& to, const void* gm, int row, int column,
                               int m, int k, uint64_t stride, uint64_t shift) {
  const auto a = global(static_cast<half*>(const_cast<void*>(gm)));
  DataCopy(to.ReinterpretCast<half>(), a[(row * 32 + shift) * stride + column * 64],
           Nd2NzParams(1, m, k, 0, stride, AlignUp(m, 16), 1, 0));
}
__aicore__ void copy_out_positive(const void* gm, const LocalTensor<int8_t>& sums,
                                  const void* description, uint64_t, uint64_t) {
  const auto& out = *static_cast<const DataCopyOutParams*>(description);
  Fixpipe(global(static_cast<float*>(const_cast<void*>(gm))), sums.ReinterpretCast<float>(),
          FixpipeParamsV220(out.oriNSize, out.burstLen / 2, (out.burstLen + out.srcStride) / 2,
                            out.dstStride, true));
}

__global__ __cube__ void multiply_with_callbacks(Arguments in) {
  TPipe pipe;
  MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_NORM,
             MatmulCallBackFunc<copy_out_positive, copy_next_rows>>
      mm;
  set_up(mm, in);
  mm.SetUserDefInfo(in.tiling.Ka);
  mm.SetSelfDefineData(1);
  mm.SetTail(in.tiling.M - 1);
  while (mm.Iterate()) {
    mm.GetTensorC(as<float>(in.c));
  }
}

TEST(Matmul, LetsTheProgramMoveItsBlocks) {
  Plain plain;
  multiply_with_callbacks<<<1, 0, nullptr>>>(plain.in);
  Grid expected = plain.product.part(1, 0, 69, 100);
  expected.for_each([&](int i, int j) { expected(i, j) = std::max(expected(i, j), 0.0); });
  plain.c.expect(expected);
}

// One object sums two halves of K in L0C. Another then takes over L1, and sums the columns of B.
__global__ __cube__ void multiply_in_parts(Arguments in) {
  TPipe pipe;
  Halves first, second;
  set_up(first, in);
  set_up(second, in);
  first.SetTail(32, 64, 45);
  for (int part = 0; part < 2; ++part) {
    first.SetTensorA(as<half>(in.a)[45 * part]);
    first.SetTensorB(as<half>(in.b)[45 * part * in.tiling.N]);
    first.Iterate(part != 0);
  }
  first.GetTensorC(as<float>(in.c), 0, true);
  first.End();
  second.SetTail(1, 64);
  second.SetTensorA(half(3));
  second.IterateAll(as<float>(in.c)[32 * 64]);
}

TEST(Matmul, SumsInL0cAndSharesItsBuffers) {
  Plain plain;
  multiply_in_parts<<<1, 0, nullptr>>>(plain.in);
  Grid expected = plain.product.part(0, 0, 33, 64);
  const Grid sums = times(Grid(1, 90, 3), plain.b);
  std::copy_n(sums.values.begin(), 64, &expected(32, 0));
  plain.c.expect(expected);
}

#if SHMSIM_ARCH == 2201

TEST(Matmul, SpreadsASparseB) {
  const int m = 40, n = 80, k = 192;
  const Grid a = Grid::random(m, k, 1), dense = Grid::random(n, k / 2, 2);
  const Grid places = Grid::random(n, k / 2, 3, 0, 2);
  Grid b(k, n), indices(n, k / 8);
  dense.for_each([&](int line, int at) {
    b(at / 2 * 4 + static_cast<int>(places(line, at)) + at % 2, line) += dense(line, at);
    indices(line, at / 4) += places(line, at) * (1 << at % 4 * 2);
  });
  const Stored left(a, ElementType::int8), right(dense, ElementType::int8);
  const Stored packed(indices.in_panels(8), ElementType::uint8), c(Grid(m, n), ElementType::int32);
  Arguments in = {tiling_of(m, n, k), left.data(), right.data(), c.data()};
  in.turns_b = true;
  in.scales = packed.data();
  using B = SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::ND, int8_t, true>;
  launch<MatmulImpl<InGm<int8_t>, B, InGm<int32_t>, InGm<int32_t>, CFG_MDL>>(in);
  c.expect(times(a, b));
}

#else

template <typename T>
void expect_scaled_product(bool turns_a, bool turns_b) {
  const int m = 40, n = 80, k = 210, scales = 8;
  Grid a = Grid::random(m, k, 1), b = Grid::random(n, k, 2);
  const Stored left(a.transposed(turns_a), element_type_of<T>);
  const Stored right(b.transposed(!turns_b), element_type_of<T>);
  const auto scale = [&](Grid& lines, unsigned seed, bool by_depth) {
    Grid powers = Grid::random(lines.rows, scales, seed, -1, 1);
    powers.for_each([&](int i, int j) { powers(i, j) = std::exp2(powers(i, j)); });
    lines.for_each([&](int i, int j) { lines(i, j) *= powers(i, j / 32); });
    return by_depth ? powers.in_panels(2, 1) : powers;
  };
  const Stored of_a(scale(a, 3, turns_a), ElementType::float8_e8m0);
  const Stored of_b(scale(b, 4, !turns_b), ElementType::float8_e8m0);
  const Stored c(Grid(m, n), ElementType::float32);
  using Scaled = MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, T, true>;
  launch<MatmulImpl<Scaled, Scaled, InGm<float>, InGm<float>, CFG_MDL, MatmulCallBackFunc<>,
                    Impl::Detail::MatmulWithScalePolicy>>(
      {tiling_of(m, n, k), left.data(), right.data(), c.data(), nullptr, turns_a, turns_b, 0, 0,
       of_a.data(), of_b.data()});
  c.expect(times(a, b.transposed()));
}

TEST(Matmul, AppliesMxScales) {
  for (int turns = 0; turns < 4; ++turns) {
    SCOPED_TRACE(turns);
    expect_scaled_product<fp8_e5m2_t>((turns & 1) != 0, (turns & 2) != 0);
    expect_scaled_product<fp4x2_e2m1_t>((turns & 1) != 0, (turns & 2) != 0);
  }
}

#endif

TEST(Matmul, SaysWhatIsWrongWithATiling) {
  const struct {
    int32_t TCubeTiling::* field;
    int32_t value;
    const char* text;
  } cases[] = {
      {&TCubeTiling::baseK, 0, "has no tiling"},
      {&TCubeTiling::baseM, 24, "multiples of 16"},
      {&TCubeTiling::baseK, 1024, "need 131072 bytes of L0B"},
      {&TCubeTiling::depthA1, 200, "need 835584 bytes of L1"},
      {&TCubeTiling::isBias, 0, "the bias is left out"},
  };
  for (const auto& each : cases) {
    const Result result = run_alone(
        [&](int32_t*) {
          Plain plain;
          plain.in.bias = plain.left.data();
          plain.in.tiling.*each.field = each.value;
          launch<Halves>(plain.in);
        },
        true);
    EXPECT_EQ(result.status, 66) << result;
    EXPECT_TRUE(contains(result.err, each.text) && contains(result.err, "cube_test.cpp")) << result;
  }
}

}  // namespace
}  // namespace shmsim::test::on_cube
