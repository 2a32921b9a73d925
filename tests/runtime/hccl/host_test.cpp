// HCCL's calls on the host.
#include "group.h"

namespace shmsim::test {
namespace {

constexpr HcclDataType kInt = HCCL_DATA_TYPE_INT32;
constexpr std::size_t kLong = 400'003;  // Several chunks, and no multiple of anything.

SHMSIM_TEST(Hccl, AllReduceWorksInPlaceAndApart, pes({1, 3}).seeds(1)) {
  HcclComm comm = make_group(pe);
  for (const std::size_t count : {std::size_t{1}, 3 * kLong}) {
    const auto in = pe.device(values_of(pe.id(), count));
    const auto out = pe.device<int32_t>(count);
    EXPECT_EQ(HcclAllReduce(in.data(), out.data(), count, kInt, HCCL_REDUCE_MAX, comm, pe.stream()),
              0);
    EXPECT_EQ(HcclAllReduce(in.data(), in.data(), count, kInt, HCCL_REDUCE_SUM, comm, pe.stream()),
              0);
    pe.wait();
    EXPECT_EQ(out.read(), values_of(pe.count() - 1, count));
    EXPECT_EQ(in.read(), made_by(count, [&](auto at) { return sum_at(pe.count(), at); }));
  }
  EXPECT_EQ(HcclCommDestroy(comm), 0);
}

SHMSIM_TEST(Hccl, ShortFloatsAreReducedAsNumbers, pes(4)) {
  HcclComm comm = make_group(pe);
  const auto data =
      pe.device<aclFloat16>(2000, aclFloatToFloat16(0.25F * static_cast<float>(pe.id() + 1)));
  HcclAllReduce(data.data(), data.data(), 2000, HCCL_DATA_TYPE_FP16, HCCL_REDUCE_SUM, comm,
                pe.stream());
  pe.wait();
  EXPECT_EQ(data.read(), std::vector(2000, aclFloatToFloat16(2.5F)));
}

SHMSIM_TEST(Hccl, EvenSharesReachTheirPlaces, pes(3).seeds(1)) {
  HcclComm comm = make_group(pe);
  const std::size_t all = pe.count() * kLong;
  const std::size_t own = pe.id() * kLong;
  const auto in = pe.device(values_of(pe.id(), all));
  const auto out = pe.device<int32_t>(all);
  const auto part = pe.device<int32_t>(kLong);

  HcclAllGather(in.data(), out.data(), kLong, kInt, comm, pe.stream());
  HcclReduceScatter(in.data(), part.data(), kLong, kInt, HCCL_REDUCE_SUM, comm, pe.stream());
  pe.wait();
  EXPECT_EQ(out.read(), made_by(all, [](auto at) { return value_at(at / kLong, at % kLong); }));
  EXPECT_EQ(part.read(), made_by(kLong, [&](auto at) { return sum_at(pe.count(), own + at); }));

  HcclAlltoAll(in.data(), kLong, kInt, out.data(), kLong, kInt, comm, pe.stream());
  HcclScatter(in.data(), part.data(), kLong, kInt, 2, comm, pe.stream());
  pe.wait();
  EXPECT_EQ(out.read(),
            made_by(all, [&](auto at) { return value_at(at / kLong, own + at % kLong); }));
  EXPECT_EQ(part.read(), made_by(kLong, [&](auto at) { return value_at(2, own + at); }));

  HcclReduce(in.data(), out.data(), all, kInt, HCCL_REDUCE_SUM, 1, comm, pe.stream());
  HcclBroadcast(out.data(), all, kInt, 1, comm, pe.stream());
  pe.wait();
  EXPECT_EQ(out.read(), made_by(all, [&](auto at) { return sum_at(pe.count(), at); }));
}

// Rank r's share is r elements, so the first is empty.
SHMSIM_TEST(Hccl, UnevenSharesReachTheirPlaces, pes(3)) {
  HcclComm comm = make_group(pe);
  const uint64_t self = pe.id();
  const uint64_t counts[] = {0, 1, 2};
  const uint64_t offsets[] = {0, 0, 1};
  const auto in = pe.device(values_of(pe.id(), 3));
  const auto gathered = pe.device<int32_t>(3);
  const auto reduced = pe.device<int32_t>(2, -1);
  const auto exchanged = pe.device<int32_t>(6, -1);
  const uint64_t own_counts[] = {self, self, self};
  const uint64_t own_offsets[] = {0, 2, 4};
  HcclAllGatherV(in.data(), self, gathered.data(), counts, offsets, kInt, comm, pe.stream());
  HcclReduceScatterV(in.data(), counts, offsets, reduced.data(), self, kInt, HCCL_REDUCE_SUM, comm,
                     pe.stream());
  HcclAlltoAllV(in.data(), counts, offsets, kInt, exchanged.data(), own_counts, own_offsets, kInt,
                comm, pe.stream());
  pe.wait();
  EXPECT_EQ(gathered.read(), (std::vector{value_at(1, 0), value_at(2, 0), value_at(2, 1)}));
  EXPECT_EQ(reduced.read(),
            made_by(2, [&](auto at) { return at < self ? sum_at(3, offsets[self] + at) : -1; }));
  EXPECT_EQ(exchanged.read(), made_by(6, [&](auto at) {
              return at % 2 < self ? value_at(at / 2, offsets[self] + at % 2) : -1;
            }));
}

SHMSIM_TEST(Hccl, BatchPassesDataRoundARing, pes({1, 3}).seeds(1)) {
  HcclComm comm = make_group(pe);
  const auto in = pe.device(values_of(pe.id(), kLong));
  const auto out = pe.device<int32_t>(kLong);
  HcclSendRecvItem items[] = {
      {HCCL_SEND, in.data(), kLong, kInt, static_cast<uint32_t>(pe.right())},
      {HCCL_RECV, out.data(), kLong, kInt, static_cast<uint32_t>(pe.left())}};
  EXPECT_EQ(HcclBatchSendRecv(items, 2, comm, pe.stream()), 0);
  pe.wait();
  EXPECT_EQ(out.read(), values_of(pe.left(), kLong));
}

SHMSIM_TEST(Hccl, RanksThatBothSendFirstDeadlock, expect_finding("deadlock")) {
  HcclComm comm = make_group(pe);
  const auto data = pe.device<int32_t>(8);
  HcclSend(data.data(), 8, kInt, pe.right(), comm, pe.stream());
  HcclRecv(data.data(), 8, kInt, pe.left(), comm, pe.stream());
  pe.wait();
}

SHMSIM_TEST(Hccl, ReceiveOfAnotherLengthIsNamed, expect_finding("collective-mismatch")) {
  HcclComm comm = make_group(pe);
  const auto data = pe.device<int32_t>(8);
  pe.id() == 0 ? HcclSend(data.data(), 8, kInt, 1, comm, pe.stream())
               : HcclRecv(data.data(), 4, kInt, 0, comm, pe.stream());
  pe.wait();
}

SHMSIM_TEST(Hccl, DifferentReductionsAreNamed,
            expect_finding("collective-mismatch", __LINE__ + 4)) {
  HcclComm comm = make_group(pe);
  const auto data = pe.device<int32_t>(8);
  const HcclReduceOp op = pe.id() == 0 ? HCCL_REDUCE_SUM : HCCL_REDUCE_MAX;
  HcclAllReduce(data.data(), data.data(), 8, kInt, op, comm, pe.stream());
  pe.wait();
}

SHMSIM_TEST(Hccl, ReadingAResultTooEarlyIsARace, expect_finding("race")) {
  HcclComm comm = make_group(pe);
  const auto data = pe.device<int32_t>(8);
  HcclAllReduce(data.data(), data.data(), 8, kInt, HCCL_REDUCE_SUM, comm, pe.stream());
  data.read();
  pe.wait();
}

SHMSIM_TEST(Hccl, BadArgumentsAreRefused, pes(1).expect_finding("api-misuse")) {
  HcclComm comm = make_group(pe);
  const auto data = pe.device<int32_t>(8);
  int32_t on_host[8] = {};
  EXPECT_EQ(HcclBroadcast(data.data(), 8, kInt, 1, comm, pe.stream()), HCCL_E_PARA);
  EXPECT_EQ(HcclBroadcast(on_host, 8, kInt, 0, comm, pe.stream()), HCCL_E_PARA);
  EXPECT_EQ(HcclBroadcast(nullptr, 8, kInt, 0, comm, pe.stream()), HCCL_E_PTR);
  EXPECT_EQ(HcclAllReduce(data.data(), data.data(), 8, HCCL_DATA_TYPE_UINT8, HCCL_REDUCE_SUM, comm,
                          pe.stream()),
            HCCL_E_NOT_SUPPORT);
  EXPECT_EQ(HcclCommDestroy(comm), 0);
  EXPECT_EQ(HcclBarrier(comm, pe.stream()), HCCL_E_PARA);
}

SHMSIM_TEST(Hccl, AContextForMoreRanksThanItsTableIsRefused,
            pes(33).set("SHMSIM_CHIP", "950PR_9589").expect_finding("api-misuse")) {
  void* context = nullptr;
  EXPECT_EQ(HcclAllocComResourceByTiling(make_group(pe), pe.stream(), nullptr, &context),
            HCCL_E_NOT_SUPPORT);
}

}  // namespace
}  // namespace shmsim::test
