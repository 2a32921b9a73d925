#include "tools/launcher/rank_variables.h"

#include <algorithm>
#include <cstdlib>
#include <string>

namespace shmsim::launcher {
namespace {

void export_number(const char* name, std::uint32_t number) {
  ::setenv(name, std::to_string(number).c_str(), 1);
}

bootstrap::ReservedPort choose_store_port(const JobPlan& plan) {
  const bootstrap::Address loopback = bootstrap::Address::loopback();
  if (!plan.outer) {
    return bootstrap::reserve_port(loopback);
  }
  return {{},
          {plan.outer->may_span_hosts() ? plan.outer->address.host : loopback.host,
           plan.outer->store_port}};
}

}  // namespace

RankVariables::RankVariables(const JobPlan& plan)
    : pes_(plan.pes),
      pes_per_server_(plan.pes_per_server != 0 ? plan.pes_per_server : plan.pes),
      store_port_(choose_store_port(plan)) {
  export_number("WORLD_SIZE", pes_);
  ::setenv("MASTER_ADDR", store_port_.address.host.c_str(), 1);
  export_number("MASTER_PORT", store_port_.address.port);
}

void RankVariables::export_for(std::uint32_t pe) const {
  const std::uint32_t on_server = pe % pes_per_server_;
  export_number("RANK", pe);
  export_number("LOCAL_RANK", on_server);
  export_number("LOCAL_WORLD_SIZE", std::min(pes_per_server_, pes_ - (pe - on_server)));
}

}  // namespace shmsim::launcher
