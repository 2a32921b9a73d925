#include "runtime/hccl/collective.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace shmsim::hccl {
namespace {

constexpr std::uint64_t kMostElements = std::uint64_t{1} << 40;

struct Terms {
  Kind kind;
  std::uint8_t type;
  std::uint16_t op;
  std::uint32_t root;
};

bool reduces(Kind kind) {
  return kind == Kind::all_reduce || kind == Kind::reduce || kind == Kind::reduce_scatter ||
         kind == Kind::reduce_scatter_v;
}

bool has_root(Kind kind) {
  return kind == Kind::broadcast || kind == Kind::reduce || kind == Kind::scatter;
}

bool has_uneven_shares(Kind kind) {
  return kind == Kind::all_to_all_v || kind == Kind::all_gather_v || kind == Kind::reduce_scatter_v;
}

class Planner {
 public:
  Planner(const Request& request, std::uint32_t self, std::uint32_t ranks, std::uint32_t repeat)
      : request_(request),
        self_(self),
        ranks_(ranks),
        repeat_(repeat),
        element_bytes_(bytes_of_type(request.type)) {}

  std::vector<Exchange> steps() const {
    const void* from = request_.from;
    const void* to = request_.to;
    const bool is_root = self_ == request_.root;
    switch (request_.kind) {
      case Kind::barrier:
        return {};
      case Kind::broadcast:
        return {{is_root ? same_for_all(whole(to)) : Messages(), {{request_.root, whole(to)}}}};
      case Kind::scatter:
        return {{is_root ? shares(from) : Messages(), {{request_.root, whole(to)}}}};
      case Kind::reduce:
        return {reducing({{request_.root, whole(from)}},
                         is_root ? same_for_all(whole(to)) : Messages())};
      case Kind::all_gather:
        return {skipping({same_for_all(whole(from)), shares(to)})};
      case Kind::all_gather_v:
        return {{same_for_all(whole(from)), spread(to, request_.received)}};
      case Kind::reduce_scatter:
        return {reducing(shares(from), same_for_all(whole(to)))};
      case Kind::reduce_scatter_v:
        return {reducing(spread(from, request_.sent), same_for_all(whole(to)))};
      case Kind::all_to_all:
        return {skipping({shares(from), shares(to)})};
      case Kind::all_to_all_v:
        return {{spread(from, request_.sent), spread(to, request_.received)}};
      case Kind::all_reduce:
        break;
    }
    // Each element is reduced by one rank, so that all get the same bits.
    const Messages results = slices(whole(to));
    const Messages own = same_for_all(results[self_].data);
    return {reducing(slices(whole(from)), own), {own, results}};
  }

 private:
  using Messages = std::vector<Message>;

  GmRange range(const void* buffer, std::uint64_t first, std::uint64_t count) const {
    if (buffer == nullptr && count != 0) {
      throw Refusal{HCCL_E_PTR, "a buffer is null"};
    }
    if (count > kMostElements || first > kMostElements) {
      throw Refusal{HCCL_E_PARA, fmt::format("{} elements at {} are too many", count, first)};
    }
    return {gm_address(buffer) + (first + repeat_ * count) * element_bytes_,
            count * element_bytes_};
  }
  GmRange whole(const void* buffer) const { return range(buffer, 0, request_.count); }

  template <typename Range>
  Messages for_each_rank(Range range_of) const {
    Messages messages;
    for (std::uint32_t rank = 0; rank < ranks_; ++rank) {
      messages.push_back({rank, range_of(rank)});
    }
    return messages;
  }
  Messages same_for_all(GmRange data) const {
    return for_each_rank([&](std::uint32_t) { return data; });
  }
  Messages shares(const void* buffer) const {
    const std::uint64_t stride = request_.stride != 0 ? request_.stride : request_.count;
    return for_each_rank(
        [&](std::uint32_t rank) { return range(buffer, rank * stride, request_.count); });
  }
  Messages spread(const void* buffer, const Spread& given) const {
    if (given.counts == nullptr || given.offsets == nullptr) {
      throw Refusal{HCCL_E_PTR, "a list of counts or offsets is null"};
    }
    return for_each_rank(
        [&](std::uint32_t rank) { return range(buffer, given.offsets[rank], given.counts[rank]); });
  }
  Messages slices(GmRange data) const {
    const std::uint64_t each = round_up(ceil_div(data.bytes, ranks_), 512);
    return for_each_rank([&](std::uint32_t rank) {
      const std::uint64_t first = std::min(rank * each, data.bytes);
      return GmRange{data.start + first, std::min(each, data.bytes - first)};
    });
  }

  // The rank's own share comes first, as it may already be where the result goes.
  Exchange reducing(Messages sent, Messages received) const {
    if (!received.empty()) {
      std::ranges::rotate(received, received.begin() + self_);
    }
    return {std::move(sent), std::move(received), reduction_of(request_.type, request_.op)};
  }
  Exchange skipping(Exchange exchange) const {
    for (Messages* messages : {&exchange.sent, &exchange.received}) {
      std::erase_if(*messages, [&](const Message& one) {
        return request_.skips_own_share && one.rank == self_;
      });
    }
    return exchange;
  }

  const Request& request_;
  std::uint32_t self_;
  std::uint32_t ranks_;
  std::uint64_t repeat_;
  std::uint64_t element_bytes_;
};

}  // namespace

void require_own_messages_match(const Exchange& exchange, std::uint32_t self) {
  const auto lengths = [&](const std::vector<Message>& messages) {
    std::vector<std::uint64_t> own;
    for (const Message& message : messages) {
      if (message.rank == self) {
        own.push_back(message.data.bytes);
      }
    }
    return own;
  };
  if (lengths(exchange.sent) != lengths(exchange.received)) {
    throw Refusal{HCCL_E_PARA, "what the rank sends to itself is not what it receives from itself"};
  }
}

Collective plan_collective(const Request& request, std::uint32_t self, std::uint32_t ranks,
                           std::uint32_t repeat) {
  if (request.root >= ranks) {
    throw Refusal{HCCL_E_PARA,
                  fmt::format("the root is {}, and there are {} ranks", request.root, ranks)};
  }
  Collective collective{{}, Planner(request, self, ranks, repeat).steps()};
  for (const Exchange& step : collective.steps) {
    require_own_messages_match(step, self);
  }
  collective.terms.kind = Errand::Kind::collective;
  collective.terms.bytes = has_uneven_shares(request.kind) ? 0 : request.count;
  collective.terms.offset =
      std::bit_cast<std::uint64_t>(Terms{request.kind, static_cast<std::uint8_t>(request.type),
                                         static_cast<std::uint16_t>(request.op), request.root});
  return collective;
}

const char* name_of(Kind kind) {
  constexpr std::pair<Kind, const char*> kNames[] = {{Kind::barrier, "Barrier"},
                                                     {Kind::broadcast, "Broadcast"},
                                                     {Kind::all_reduce, "AllReduce"},
                                                     {Kind::reduce, "Reduce"},
                                                     {Kind::all_gather, "AllGather"},
                                                     {Kind::reduce_scatter, "ReduceScatter"},
                                                     {Kind::all_to_all_v, "AlltoAllV"},
                                                     {Kind::all_to_all, "AlltoAll"},
                                                     {Kind::scatter, "Scatter"},
                                                     {Kind::all_gather_v, "AllGatherV"},
                                                     {Kind::reduce_scatter_v, "ReduceScatterV"}};
  return std::ranges::find(kNames, kind, &std::pair<Kind, const char*>::first)->second;
}

std::string describe_terms(const Errand& errand) {
  const auto terms = std::bit_cast<Terms>(errand.offset);
  std::string text = fmt::format("PE {} is in {}", raw(errand.pe), name_of(terms.kind));
  if (has_uneven_shares(terms.kind)) {
    text += fmt::format(" of {}", name_of_type(terms.type));
  } else if (terms.kind != Kind::barrier) {
    text += fmt::format(" of {} {}", errand.bytes, name_of_type(terms.type));
  }
  if (reduces(terms.kind)) {
    text += fmt::format(" by {}", name_of_op(terms.op));
  }
  return has_root(terms.kind) ? text + fmt::format(" with root {}", terms.root) : text;
}

}  // namespace shmsim::hccl
