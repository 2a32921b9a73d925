// Random programs of transfers, atomics and team barriers, against a sequential model.
//
// A program is a list of phases. In each, a random team splits off its parent, and its members work
// on each other's memory between two barriers of that team alone. No two PEs of a phase touch the
// same words, except by adding, so the order in which the model takes them does not matter.
#include <algorithm>
#include <random>

#include "tests/runtime/aclshmem/kernels.h"

namespace shmsim::test {
namespace {

constexpr int kPes = 5;
constexpr int kRegionWords = 64;  // In each PE's memory, one region for each member of a phase,
constexpr int kCountersAt = kPes * kRegionWords;  // and then words to which all may add.
constexpr int kWords = kCountersAt + kLineWords;
constexpr int kHalf = kRegionWords / 2;

enum class Kind {
  put,
  get,
  put_nbi,
  iput,
  iget,
  p_of_g,
  swap,
  compare_swap,
  fetch_add,
  bit_xor,
  add,
  signal_add
};
constexpr int kKinds = static_cast<int>(Kind::signal_add) + 1;

struct Step {
  Kind kind;
  int peer;
  int here;   // Word numbers: in the first half of the caller's region on itself,
  int there;  // and in the second half of that region on the peer.
  int count;
  int32_t value;
};

ACLSHMEM_GLOBAL_VECTOR void run_steps(__gm__ int32_t* words, __gm__ Step* steps, int step_count,
                                      aclshmem_team_t team, uint64_t ffts) {
  util_set_ffts_config(ffts);
  aclshmemx_barrier_vec(team);
  for (int index = 0; index < step_count; ++index) {
    const Step step = steps[index];
    const int peer = aclshmem_team_pe_mapping(team, step.peer);
    __gm__ int32_t* here = words + step.here;
    __gm__ int32_t* there = words + step.there;
    __gm__ int32_t* counter = words + kCountersAt + step.count;
    switch (step.kind) {
      case Kind::put:
        aclshmem_int32_put(there, here, step.count, peer);
        break;
      case Kind::get:
        aclshmem_int32_get(here, there, step.count, peer);
        break;
      case Kind::put_nbi:
        aclshmem_putmem_nbi(there, here, step.count * sizeof(int32_t), peer);
        break;
      case Kind::iput:
        aclshmem_int32_iput(there, here, 2, 1, step.count, peer);
        break;
      case Kind::iget:
        aclshmem_iget32(here, there, 2, 1, step.count, peer);
        break;
      case Kind::p_of_g:
        aclshmem_int32_p(there, aclshmem_int32_g(here, aclshmem_my_pe()), peer);
        break;
      case Kind::swap:
        *here = aclshmem_int32_atomic_swap(there, step.value, peer);
        break;
      case Kind::compare_swap:
        *here = aclshmem_int32_atomic_compare_swap(there, *here, step.value, peer);
        break;
      case Kind::fetch_add:
        *here = aclshmem_int32_atomic_fetch_add(there, step.value, peer);
        break;
      case Kind::bit_xor:
        *here = aclshmem_int32_atomic_fetch_xor(there, step.value, peer);
        break;
      case Kind::add:
        aclshmem_int32_atomic_add(counter, step.value, peer);
        break;
      case Kind::signal_add:
        aclshmemx_signal_op(counter, step.value, ACLSHMEM_SIGNAL_ADD, peer);
    }
    aclshmem_quiet();
  }
  aclshmemx_barrier_vec(team);
}

using Memory = std::vector<int32_t>;

void apply(const Step& step, Memory& own, Memory& peers) {
  int32_t* here = &own[step.here];
  int32_t* there = &peers[step.there];
  const auto copy = [&](int32_t* to, int stride, const int32_t* from) {
    for (int index = 0; index < step.count; ++index) {
      to[index * stride] = from[index];
    }
  };
  const auto exchange = [&](int32_t value) { *here = std::exchange(*there, value); };
  switch (step.kind) {
    case Kind::put:
    case Kind::put_nbi:
      return copy(there, 1, here);
    case Kind::get:
      return copy(here, 1, there);
    case Kind::iput:
      return copy(there, 2, here);
    case Kind::iget:
      return copy(here, 2, there);
    case Kind::p_of_g:
      *there = *here;
      return;
    case Kind::swap:
      return exchange(step.value);
    case Kind::compare_swap:
      return exchange(*there == *here ? step.value : *there);
    case Kind::fetch_add:
      return exchange(*there + step.value);
    case Kind::bit_xor:
      return exchange(*there ^ step.value);
    case Kind::add:
    case Kind::signal_add:
      peers[kCountersAt + step.count] += step.value;
  }
}

// Every PE draws the whole program from the same seed, and runs its own part.
class Program {
 public:
  Program(Pe& pe, unsigned seed)
      : pe_(pe), random_(seed), model_(initial_memories()), words_(pe.symmetric(model_[pe.id()])) {}

  void run_phases(aclshmem_team_t parent, const std::vector<int>& parent_pes, int depth) {
    for (int phase = 0; phase < 3; ++phase) {
      const int parents = static_cast<int>(parent_pes.size());
      const int start = below(parents) / 2;
      const int stride = 1 + below(3) / 2;
      const int most = (parents - 1 - start) / stride + 1;
      std::vector<int> pes(most - below(most) / 2);
      for (std::size_t rank = 0; rank < pes.size(); ++rank) {
        pes[rank] = parent_pes[start + rank * stride];
      }
      aclshmem_team_t team = ACLSHMEM_TEAM_INVALID;
      if (parent != ACLSHMEM_TEAM_INVALID) {
        ASSERT_EQ(aclshmem_team_split_strided(parent, start, stride, pes.size(), &team), 0);
      }
      run_phase(team, pes);
      if (depth > 0) {
        run_phases(team, pes, depth - 1);
      }
      aclshmem_team_destroy(team);
    }
  }

  void check() const {
    pe_.wait_all();
    EXPECT_EQ(words_.read(), model_[pe_.id()]);
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  std::vector<Memory> initial_memories() {
    std::vector<Memory> memories(kPes, Memory(kWords));
    for (Memory& memory : memories) {
      std::generate(memory.begin(), memory.end(), [&] { return below(4); });
    }
    return memories;
  }

  void run_phase(aclshmem_team_t team, const std::vector<int>& pes) {
    const int size = static_cast<int>(pes.size());
    const int rotation = below(kPes);
    std::vector<Step> own_steps;
    int own_rank = -1;
    for (int rank = 0; rank < size; ++rank) {
      const int region = (rank + rotation) % kPes * kRegionWords;
      std::vector<Step> steps(1 + below(12));
      for (Step& step : steps) {
        step = {static_cast<Kind>(below(kKinds)),  below(size),          region + below(kHalf / 2),
                region + kHalf + below(kHalf / 2), below(kHalf / 4 + 1), below(1000)};
        apply(step, model_[pes[rank]], model_[pes[step.peer]]);
      }
      if (pes[rank] == pe_.id()) {
        own_steps = steps;
        own_rank = rank;
      }
    }
    ASSERT_EQ(aclshmem_team_my_pe(team), own_rank);
    if (own_rank >= 0) {
      run_steps<<<1, nullptr, pe_.stream()>>>(words_.data(), pe_.device(own_steps).data(),
                                              own_steps.size(), team, util_get_ffts_config());
      pe_.wait();
    }
  }

  Pe& pe_;
  std::mt19937 random_;
  std::vector<Memory> model_;
  Buffer<int32_t> words_;
};

SHMSIM_TEST(Model, AgreesWithRandomPrograms, pes(kPes).engines(ACLSHMEM_DATA_OP_ROCE).seeds(2)) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    Program program(pe, seed);
    program.run_phases(ACLSHMEM_TEAM_WORLD, {0, 1, 2, 3, 4}, 1);
    program.check();
  }
}

}  // namespace
}  // namespace shmsim::test
