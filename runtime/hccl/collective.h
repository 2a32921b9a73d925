// A collective, as the messages of one rank.
#pragma once

#include "runtime/hccl/channels.h"
#include "runtime/job/meeting.h"
#include "shmsim/hccl/calls.h"

namespace shmsim::hccl {

struct Collective {
  Errand terms;  // What all ranks must give alike.
  std::vector<Exchange> steps;
};

// Each repeat of a request goes on where the one before has ended. Throws a Refusal.
Collective plan_collective(const Request& request, std::uint32_t self, std::uint32_t ranks,
                           std::uint32_t repeat = 0);

// Throws a Refusal unless what the rank sends to itself is what it receives from itself.
void require_own_messages_match(const Exchange& exchange, std::uint32_t self);

const char* name_of(Kind kind);
std::string describe_terms(const Errand& terms);  // "PE 1 is in AllGather of 16 fp16".

}  // namespace shmsim::hccl
