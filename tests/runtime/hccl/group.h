// A communicator of all the PEs of a test.
#pragma once

#include "hccl/hccl.h"
#include "shmsim/testing.h"

namespace shmsim::test {

// PE 0's bytes, on every PE.
inline std::vector<char> from_first_pe(testing::Pe& pe, const std::vector<char>& bytes) {
  const auto theirs = pe.symmetric(bytes);
  const auto copy = pe.symmetric<char>(bytes.size());
  aclshmem_getmem(copy.data(), theirs.data(), bytes.size(), 0);
  aclshmem_barrier_all();
  return copy.read();
}

inline HcclComm make_group(testing::Pe& pe) {
  std::vector<char> root(sizeof(HcclRootInfo));
  if (pe.id() == 0) {
    EXPECT_EQ(HcclGetRootInfo(reinterpret_cast<HcclRootInfo*>(root.data())), HCCL_SUCCESS);
  }
  root = from_first_pe(pe, root);
  HcclComm comm = nullptr;
  EXPECT_EQ(HcclCommInitRootInfo(pe.count(), reinterpret_cast<HcclRootInfo*>(root.data()), pe.id(),
                                 &comm),
            HCCL_SUCCESS);
  return comm;
}

// What a rank holds at an index.
inline int32_t value_at(int rank, std::size_t index) {
  return 1000003 * rank + static_cast<int32_t>(index);
}

template <typename Value>
std::vector<int32_t> made_by(std::size_t count, Value value) {
  std::vector<int32_t> values(count);
  for (std::size_t index = 0; index < count; ++index) {
    values[index] = value(index);
  }
  return values;
}

inline std::vector<int32_t> values_of(int rank, std::size_t count) {
  return made_by(count, [&](std::size_t index) { return value_at(rank, index); });
}

inline int32_t sum_at(int ranks, std::size_t index) {
  int32_t sum = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    sum += value_at(rank, index);
  }
  return sum;
}

}  // namespace shmsim::test
