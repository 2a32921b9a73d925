// Calls that compile for any chip, and are errors where they run on one that lacks them or with
// parameters that it cannot take. The tests of each call show that the other chips accept it.
#include "tests/device/ascendc/cube/product.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

// A kernel of one statement, and a test that it ends in one error with the text, at its line.
#define REFUSED(name, core, text, ...)                                                         \
  __global__ core void refused_##name([[maybe_unused]] int32_t* gm) { __VA_ARGS__; }           \
  TEST(Refused, name) {                                                                        \
    expect_error(run_alone([](int32_t* gm) { refused_##name<<<1, 0, nullptr>>>(gm); }), text); \
  }

void expect_error(const Result& result, const char* text) {
  EXPECT_EQ(result.status, 66) << result;
  EXPECT_EQ(count(result.err, ": error: "), 1) << result;
  // The lines after the first quote the source, which holds the text too.
  const std::string first_line = result.err.substr(0, result.err.find('\n'));
  EXPECT_TRUE(contains(first_line, text) && contains(first_line, "refusals_test.cpp:")) << result;
}

#define UB(T) at<T>(TPosition::VECIN)
#define L1(T) at<T>(TPosition::A1)
#define L0A(T) at<T>(TPosition::A2)
#define L0B(T) at<T>(TPosition::B2)
#define L0C(T) at<T>(TPosition::CO1)
#define GM(T) global(reinterpret_cast<T*>(gm))
#define ONE_TILE LoadData2DParams(0, 1, 1, 0, 0, false, 0)
#define ONE_SQUARE LoadData2dTransposeParams(0, 1, 1, 0, 0)
#define ONE_RESULT(...) FixpipeParamsV220(16, 1, 16, 16, false, ##__VA_ARGS__)

#if SHMSIM_ARCH == 2002

REFUSED(PaddedCopy, __aicore__, "dav-2002 has no DataCopyPad",
        DataCopyPad(UB(int32_t), GM(int32_t), DataCopyExtParams(1, 4, 0, 0, 0), {}))
REFUSED(AtomicMax, __aicore__, "has no atomic copy with max", SetAtomicMax<half>())
REFUSED(AtomicInt32, __aicore__, "has no atomic copy for int32_t", SetAtomicAdd<int32_t>())
REFUSED(Fixpipe, __aicore__, "dav-2002 has no Fixpipe",
        Fixpipe(GM(float), L0C(float), ONE_RESULT()))
REFUSED(WideLoad, __aicore__, "LoadData from L1 to L0A for elements of 32 bits",
        LoadData(L0A(float), L1(float), ONE_TILE))
REFUSED(Transpose, __aicore__, "dav-2002 has no LoadDataWithTranspose",
        LoadDataWithTranspose(L0B(half), L1(half), ONE_SQUARE))
REFUSED(SyncAll, __aicore__, "has no SyncAll without a workspace", SyncAll())
REFUSED(Hf32, __aicore__, "has no SetHF32Mode", SetHF32Mode(true))
REFUSED(HalfSums, __aicore__, "shmsim does not simulate",
        Mmad(L0C(half), L0A(half), L0B(half), MmadParams(16, 16, 16, 0, false, true)))
REFUSED(DepthwiseCopy, __aicore__, "an enhanced DataCopy that the chip does not have",
        DataCopy(UB(half), L0C(half), {1, 1, 0, 0}, {BlockMode::BLOCK_MODE_DEPTHWISE}))

#elif SHMSIM_ARCH == 2201

REFUSED(CopyIntoL0, __cube__, "has no DataCopy from GM to L0A", DataCopy(L0A(half), GM(half), 16))
REFUSED(CopyL1ToUb, __cube__, "has no DataCopy from L1 to UB", DataCopy(UB(half), L1(half), 16))
REFUSED(CopyUbToL1, __vector__, "has registered a Matmul", DataCopy(L1(half), UB(half), 16))
REFUSED(PaddedCopyIntoL1, __cube__, "has no DataCopyPad from GM to L1",
        DataCopyPad(L1(half), GM(half), DataCopyExtParams(1, 4, 0, 0, 0), {}))
REFUSED(BytesOutOfNz, __vector__, "for elements of 8 bits",
        DataCopy(GM(int8_t), UB(int8_t), Nz2NdParamsFull(1, 1, 32, 1, 1, 32, 1)))
REFUSED(NdDma, __vector__, "has no DataCopy by NDDMA",
        DataCopy(UB(half), GM(half), NdDmaParams<half, 1>{{{1}, {1}, {16}}, 0}))
REFUSED(LoopMode, __vector__, "has no SetLoopModePara",
        SetLoopModePara({1, 1}, DataCopyMVType::OUT_TO_UB))
REFUSED(AtomicUnsigned, __vector__, "has no atomic copy for uint32_t", SetAtomicAdd<uint32_t>())
REFUSED(LoadV2, __cube__, "has no LoadData with LoadData2DParamsV2",
        LoadData(L0A(half), L1(half), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0)))
REFUSED(BytesUnfoldedIntoL0b, __cube__, "from L1 to L0B for elements of 8 bits",
        LoadData(L0B(int8_t), L1(int8_t),
                 LoadData3DParamsV2<int8_t>({}, 1, 32, 32, 32, 32, 0, 0, 1, 1, 1, 1, 1, 1, false,
                                            false, 0)))
REFUSED(BiasOfBfloat16, __cube__, "widens a bias from bfloat16_t",
        DataCopy(at<float>(TPosition::C2), L1(bfloat16_t), DataCopyParams(1, 1, 0, 0)))
REFUSED(FillOfBytes, __cube__, "has no Fill for int8_t", Fill(L1(int8_t), {1, 1, 0, 0}))
REFUSED(FixpipeIntoUb, __cube__, "has no Fixpipe from L0C to UB",
        Fixpipe(UB(float), L0C(float), ONE_RESULT()))
REFUSED(FloatsIntoL1, __cube__, "has no Fixpipe for float with L1",
        Fixpipe(L1(float), L0C(float), ONE_RESULT()))
REFUSED(IntegersIntoBfloat16, __cube__, "has no Fixpipe from int32_t to bfloat16_t",
        Fixpipe(GM(bfloat16_t), L0C(int32_t), ONE_RESULT(QS322BF16_PRE)))
REFUSED(ScaledHalves, __cube__, "has no Fixpipe that scales float",
        Fixpipe(GM(half), L0C(float), ONE_RESULT(QF322F16_PRE)))
REFUSED(Columns, __cube__, "has no Fixpipe into COLUMN_MAJOR",
        Fixpipe<float, float, CFG_COLUMN_MAJOR>(GM(float), L0C(float), ONE_RESULT()))
REFUSED(Mutex, __vector__, "dav-2201 has no Mutex", Mutex::Lock<PIPE_V>(0))
REFUSED(Mode4, __mix__(0, 1), "in mode 4", CrossCoreSetFlag<4, PIPE_V>(0))
REFUSED(FlagOfScalarUnit, __mix__(0, 1), "has no CrossCoreSetFlag with PIPE_S",
        CrossCoreSetFlag<0, PIPE_S>(0))
REFUSED(BarrierOfScalarUnit, __vector__, "has no PipeBarrier with PIPE_S", PipeBarrier<PIPE_S>())
REFUSED(FloatPastTheCache, __vector__, "has no ReadGmByPassDCache for float",
        ReadGmByPassDCache(reinterpret_cast<float*>(gm)))
REFUSED(RuntimeUbSize, __vector__, "has no GetRuntimeUBSize", GetRuntimeUBSize())

REFUSED(TooManyBursts, __vector__, "a blockCount of 4096",
        DataCopy(UB(half), GM(half), DataCopyParams(4096, 0, 0, 0)))
REFUSED(TooMuchPadding, __vector__, "a padding in bytes of 36",
        DataCopyPad(UB(int32_t), GM(int32_t), DataCopyExtParams(1, 4, 0, 0, 0), {true, 9, 0, 0}))
REFUSED(PastL1, __cube__, "overruns L1", DataCopy(L1(half)[256 * 1024 - 16], GM(half), 32))
REFUSED(FromPastUb, __vector__, "overruns UB", DataCopy(GM(half), UB(half)[96 * 1024 - 16], 32))
REFUSED(PastTheFixpipesBuffer, __cube__, "reaches bytes [2048, 2176) of 2048",
        DataCopy(at<uint64_t>(TPosition::C2PIPE2GM, 2048), L1(uint64_t), {1, 1, 0, 0}))
REFUSED(EndlessFixpipe, __cube__, "no Mmad with unitFlag 3 has filled",
        Fixpipe(GM(float), L0C(float), ONE_RESULT(NoQuant, 0, 1, 0, 0, 3)))
REFUSED(EndlessMmad, __cube__, "no Fixpipe with unitFlag 3 has emptied",
        multiply<half>({16, 16, 16}, 3),
        Mmad(L0C(float), L0A(half), L0B(half), MmadParams(16, 16, 16, 3, false, true)))
REFUSED(MmadFromL1, __cube__, "a left matrix in L1; it must be in L0A",
        Mmad(L0C(float), L1(half), L0B(half), MmadParams(16, 16, 16, 0, false, true)))
REFUSED(WrongQuantization, __cube__, "its quantPre turns float into float",
        Fixpipe(GM(half), L0C(float), ONE_RESULT()))
REFUSED(NoScales, __cube__, "gives no tensor of scales",
        Fixpipe(GM(half), L0C(int32_t), ONE_RESULT(VDEQF16)))
REFUSED(TransposedBytes, __cube__, "do not make whole squares",
        LoadData(L0B(int8_t), L1(int8_t), LoadData2DParams(0, 1, 1, 0, 0, true, 0)))

#else

REFUSED(CopyL1ToGm, __cube__, "dav-3510 has no DataCopy from L1 to GM",
        DataCopy(GM(half), L1(half), 16))
REFUSED(CopyToNoPartner, __cube__, "needs a __mix__ kernel", DataCopyL1ToUB(UB(half), L1(half), 16))
REFUSED(DnIntoUb, __vector__, "from GM to UB",
        DataCopy(UB(half), GM(half), Dn2NzParams{1, 1, 1, 0, 1, 1, 1, 0}))
REFUSED(LoadFromGm, __cube__, "has no LoadData from GM to L0A",
        LoadData(L0A(half), GM(half), ONE_TILE))
REFUSED(TransposeIntoL0a, __cube__, "has no LoadDataWithTranspose from L1 to L0A",
        LoadDataWithTranspose(L0A(half), L1(half), ONE_SQUARE))
REFUSED(FillOfL0, __cube__, "has no Fill with L0A", Fill(L0A(half), {1, 1, 0, 0}))
REFUSED(Boundary, __cube__, "has no SetLoadDataBoundary", SetLoadDataBoundary(1024))
REFUSED(SparseLoad, __cube__, "has no LoadDataWithSparse",
        LoadDataWithSparse(L0B(int8_t), L1(int8_t), L1(uint8_t), ONE_TILE))
REFUSED(MisalignedAtomic, __vector__, "not a multiple of its size",
        AtomicAdd(reinterpret_cast<int64_t*>(gm + 1), 1))
REFUSED(MutexBeyondTheLast, __vector__, "uses mutex 32", Mutex::Lock<PIPE_V>(32))

#endif

#undef REFUSED
#undef UB
#undef L1
#undef L0A
#undef L0B
#undef L0C
#undef GM
#undef ONE_TILE
#undef ONE_SQUARE
#undef ONE_RESULT

}  // namespace
}  // namespace shmsim::test
