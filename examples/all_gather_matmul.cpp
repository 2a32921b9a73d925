// All-gather fused with a matmul, as in tensor parallelism: each PE holds some rows of A and some
// columns of B, and needs all rows of A times its columns. The vector cores pull one PE's rows
// after another. As soon as a shard is there, their cube core multiplies it, while they fetch the
// next. SIZE is the number of tiles in a shard.
#include "example.h"

using AscendC::TPosition;

constexpr int kPairs = 2;     // Each block is a cube core and two vector cores.
constexpr int kFractal = 16;  // The cube unit works on squares of this many halves.
constexpr int kRows = 32;     // Of a tile of A.
constexpr int kDepth = 64;
constexpr int kColumns = 48;
constexpr int kTile = kRows * kDepth;

constexpr int kWithinPair = 2;  // The flag is raised once both vector cores have set it.
constexpr int kShardReady = 0;

template <typename T>
__aicore__ AscendC::GlobalTensor<T> global(__gm__ T* address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(address);
  return tensor;
}

// A matrix's way from GM through L1, where it lies in fractals, into one side of L0.
template <TPosition kInL1, TPosition kInL0, int kHeight, int kWidth>
class Operand {
 public:
  __aicore__ explicit Operand(AscendC::TPipe& pipe) {
    pipe.InitBuffer(l1_, 1, kHeight * kWidth * sizeof(half));
    pipe.InitBuffer(l0_, 1, kHeight * kWidth * sizeof(half));
  }

  __aicore__ AscendC::LocalTensor<half> load(__gm__ half* matrix) {
    AscendC::LocalTensor<half> staged = l1_.template AllocTensor<half>();
    AscendC::DataCopy(staged, global(matrix),
                      AscendC::Nd2NzParams(1, kHeight, kWidth, 0, kWidth, kHeight, 1, 0));
    l1_.EnQue(staged);
    staged = l1_.template DeQue<half>();

    // L1 holds the fractals column by column, and L0 wants them row by row; B's also transposed.
    AscendC::LocalTensor<half> operand = l0_.template AllocTensor<half>();
    const AscendC::LoadData2DParams band(0, kWidth / kFractal, kHeight / kFractal, 0, 0,
                                         kInL0 == TPosition::B2, 0);
    for (int row = 0; row < kHeight; row += kFractal) {
      AscendC::LoadData(operand[row * kWidth], staged[row * kFractal], band);
    }
    l1_.FreeTensor(staged);
    l0_.EnQue(operand);
    return l0_.template DeQue<half>();
  }

  __aicore__ void release(AscendC::LocalTensor<half>& operand) {
    // Lets the next load overwrite it, once the cube unit has read it.
    l0_.FreeTensor(operand);
  }

 private:
  AscendC::TQue<kInL1, 1> l1_;
  AscendC::TQue<kInL0, 1> l0_;
};

__aicore__ void gather_shards(__gm__ half* gathered, __gm__ half* shard, int tiles) {
  const int pair = AscendC::GetBlockIdx() / 2;
  const Slice part = slice({0, tiles * kTile}, AscendC::GetSubBlockIdx(), 2);
  for (int pe = pair; pe < aclshmem_n_pes(); pe += kPairs) {
    aclshmem_half_get_nbi(gathered + pe * tiles * kTile + part.start, shard + part.start,
                          part.count, pe);
    // Takes effect when MTE3 has written the rows.
    AscendC::CrossCoreSetFlag<kWithinPair, PIPE_MTE3>(kShardReady);
    aclshmem_quiet();  // The next get reuses the staging buffer.
  }
}

__aicore__ void multiply_shards(__gm__ float* product, __gm__ half* gathered, __gm__ half* weights,
                                int tiles) {
  AscendC::TPipe pipe;
  Operand<TPosition::A1, TPosition::A2, kRows, kDepth> left(pipe);
  Operand<TPosition::B1, TPosition::B2, kDepth, kColumns> right(pipe);
  AscendC::TQue<TPosition::CO1, 1> results;
  pipe.InitBuffer(results, 1, kRows * kColumns * sizeof(float));

  AscendC::LocalTensor<half> b = right.load(weights);
  for (int pe = AscendC::GetBlockIdx(); pe < aclshmem_n_pes(); pe += kPairs) {
    AscendC::CrossCoreWaitFlag(kShardReady);
    for (int tile = pe * tiles; tile < (pe + 1) * tiles; ++tile) {
      AscendC::LocalTensor<half> a = left.load(gathered + tile * kTile);
      AscendC::LocalTensor<float> c = results.AllocTensor<float>();
      AscendC::Mmad(c, a, b, AscendC::MmadParams(kRows, kColumns, kDepth, 0, false, true));
      left.release(a);
      results.EnQue(c);
      c = results.DeQue<float>();
      AscendC::Fixpipe(global(product + tile * kRows * kColumns), c,
                       AscendC::FixpipeParamsV220(kColumns, kRows, kRows, kColumns, false));
      results.FreeTensor(c);
    }
  }
  right.release(b);
}

[[bisheng::core_ratio(1, 2)]] __global__ __aicore__ void all_gather_matmul(__gm__ float* product,
                                                                           __gm__ half* gathered,
                                                                           __gm__ half* shard,
                                                                           __gm__ half* weights,
                                                                           int tiles) {
  if ASCEND_IS_AIV {
    gather_shards(gathered, shard, tiles);
  } else {
    multiply_shards(product, gathered, weights, tiles);
  }
}

// Small integers, so that halves hold them and every sum is exact.
float a_element(int i) { return static_cast<float>(i % 13 + i / kTile % 5 - 8); }
float b_element(int pe, int i) { return static_cast<float>((i + pe) % 7 - 3); }

int main(int argc, char** argv) {
  Example job(argc, argv, 3);
  // A flag counts to 15, and nothing holds the vector cores back.
  require(job.pes <= 15 * kPairs && job.size <= 1000, "NPES is at most 30, and SIZE 1000");
  const int count = job.size * kTile;
  const int results = job.pes * job.size * kRows * kColumns;
  half* weights = job.device(
      tabulate(kDepth * kColumns, [&](int i) { return static_cast<half>(b_element(job.me, i)); }));
  half* gathered = job.device(std::vector<half>(job.pes * count));
  float* product = job.device(std::vector<float>(results));
  half* shard = job.symmetric<half>(count);
  job.upload(shard, tabulate(count, [&](int i) {
               return static_cast<half>(a_element(job.me * count + i));
             }));
  // No PE may pull a shard before it is there.
  aclshmem_barrier_all();

  all_gather_matmul<<<kPairs, nullptr, job.stream>>>(product, gathered, shard, weights, job.size);

  job.expect(product, results, [&](int i) {
    float sum = 0;
    for (int k = 0; k < kDepth; ++k) {
      sum += a_element(i / kColumns * kDepth + k) * b_element(job.me, k * kColumns + i % kColumns);
    }
    return sum;
  });
  return job.finish("all-gather and matmul");
}
