// A small mixture of experts, with one expert on each PE. Each token is routed to two experts:
//
//   dispatch     sends the token's row to the PEs of its experts, packed, with its route's number
//   run_expert   scales each row that has come, and sends it back to the place of that route
//   combine      adds up each token's two rows, by their weights
//
// Only the sender knows how many rows an expert gets, so the signal carries the count.
#include "tiles.h"

constexpr int kCores = 4;
constexpr int kHidden = 100;  // Elements of a token's row.
constexpr int kRoutesPerToken = 2;

// What one PE has sent to an expert. Numbers are scalar stores, so senders must not share a line.
struct Inboxes {
  __gm__ float* rows;
  __gm__ int32_t* route_numbers;
  __gm__ int32_t* counts;  // Signals: 1 more than the number of rows, as 0 means "not yet".
  int capacity;            // Rows from each sender.
};

__host__ __aicore__ constexpr float scale_of(int expert) { return 2.0f + expert; }
__host__ __aicore__ constexpr float weight_of(int route) { return route % 2 == 0 ? 0.75f : 0.25f; }

VECTOR_KERNEL void dispatch(Inboxes inboxes, __gm__ float* tokens, __gm__ int32_t* experts,
                            int routes) {
  const int me = aclshmem_my_pe();
  for (int expert = AscendC::GetBlockIdx(); expert < aclshmem_n_pes(); expert += kCores) {
    int sent = 0;
    for (int route = 0; route < routes; ++route) {
      if (experts[route] == expert) {
        const int slot = me * inboxes.capacity + sent++;
        __gm__ float* row = tokens + route / kRoutesPerToken * kHidden;
        aclshmem_float_put_nbi(inboxes.rows + slot * kHidden, row, kHidden, expert);
        aclshmem_int32_p(inboxes.route_numbers + slot, route, expert);
        aclshmem_quiet();  // Before the next put reuses the staging buffer, and before the signal.
      }
    }
    aclshmemx_signal_op(signal_at(inboxes.counts, me), sent + 1, ACLSHMEM_SIGNAL_SET, expert);
  }
}

VECTOR_KERNEL void run_expert(__gm__ float* answers, Inboxes inboxes, __gm__ int32_t* answered) {
  const int me = aclshmem_my_pe();
  Tiles tiles;
  for (int sender = AscendC::GetBlockIdx(); sender < aclshmem_n_pes(); sender += kCores) {
    __gm__ int32_t* count = signal_at(inboxes.counts, sender);
    aclshmem_signal_wait_until(count, ACLSHMEM_CMP_NE, 0);
    // This core has not read the route numbers before, so its cache holds no old copy of them.
    const int first = sender * inboxes.capacity;
    for (int slot = first; slot < first + *count - 1; ++slot) {
      tiles.begin(kHidden);
      tiles.add(scale_of(me), inboxes.rows + slot * kHidden, me);
      tiles.store(answers + inboxes.route_numbers[slot] * kHidden, sender);
    }
    aclshmem_quiet();
    aclshmemx_signal_op(signal_at(answered, me), 1, ACLSHMEM_SIGNAL_SET, sender);
  }
}

VECTOR_KERNEL void combine(__gm__ float* output, __gm__ float* answers, int tokens,
                           __gm__ int32_t* answered) {
  const int me = aclshmem_my_pe();
  for (int expert = 0; expert < aclshmem_n_pes(); ++expert) {
    aclshmem_signal_wait_until(signal_at(answered, expert), ACLSHMEM_CMP_EQ, 1);
  }
  Tiles tiles;
  for (int token = AscendC::GetBlockIdx(); token < tokens; token += kCores) {
    tiles.begin(kHidden);
    for (int route = token * kRoutesPerToken; route < (token + 1) * kRoutesPerToken; ++route) {
      tiles.add(weight_of(route), answers + route * kHidden, me);
    }
    tiles.store(output + token * kHidden, me);
  }
}

int main(int argc, char** argv) {
  Example job(argc, argv, 37);
  require(job.size * job.pes <= 1 << 19, "SIZE times NPES is at most 2^19");
  const int routes = job.size * kRoutesPerToken;
  // An uneven gate: with 8 PEs, each sends nothing at all to some experts.
  const std::vector<int32_t> gate =
      tabulate(routes, [&](int route) { return (job.me + route % 7 * (route % 7)) % job.pes; });

  float* tokens = job.device(samples(job.me, job.size * kHidden));
  int32_t* experts = job.device(gate);
  constexpr int kWordsPerLine = kLineBytes / sizeof(int32_t);
  const int capacity = (routes + kWordsPerLine - 1) / kWordsPerLine * kWordsPerLine;
  const Inboxes inboxes{job.symmetric<float>(job.pes * capacity * kHidden),
                        job.symmetric<int32_t>(job.pes * capacity), job.signals(job.pes), capacity};
  float* answers = job.symmetric<float>(routes * kHidden);
  float* output = job.symmetric<float>(job.size * kHidden);
  int32_t* answered = job.signals(job.pes);

  dispatch<<<kCores, nullptr, job.stream>>>(inboxes, tokens, experts, routes);
  run_expert<<<kCores, nullptr, job.stream>>>(answers, inboxes, answered);
  combine<<<kCores, nullptr, job.stream>>>(output, answers, job.size, answered);

  job.expect(output, job.size * kHidden, [&](int i) {
    const int route = i / kHidden * kRoutesPerToken;
    return sample(job.me, i) * (weight_of(route) * scale_of(gate[route]) +
                                weight_of(route + 1) * scale_of(gate[route + 1]));
  });
  return job.finish("MoE dispatch and combine");
}
