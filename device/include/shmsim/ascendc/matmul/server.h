// The calls of a Matmul object as requests, and the loop in which a cube core serves those of its
// vector cores. A request carries the whole job, so the server keeps nothing for each object.
#pragma once

#include "shmsim/ascendc/matmul/engine.h"

namespace shmsim::ascendc::matmul {

inline constexpr uint32_t kMostObjects = 4;

enum class Command : uint8_t {
  multiply,        // One tile, which stays in L0C.
  write,           // That tile.
  multiply_write,  // Both.
  run,             // All tiles.
  run_in_turn,     // All tiles, with a reply after each.
  run_batches,     // With a reply after each loop.
  release,         // The tile in L0C is not wanted.
};

struct Request {
  Command command = Command::release;
  Tile tile = {};
  Target target = {};
  bool accumulates = false;
  Batches batches = {};
  Target also = {};  // A second place for one tile, in GM.
};

// Calls `done` for each reply that the command has.
template <typename Done>
__aicore__ inline void carry_out(Engine& engine, const Job& job, const Request& request,
                                 Done done) {
  switch (request.command) {
    case Command::multiply:
    case Command::multiply_write:
      engine.multiply(job, request.tile, request.accumulates);
      if (request.command == Command::multiply) {
        break;
      }
      [[fallthrough]];
    case Command::write:
      engine.write(job, request.tile, request.target);
      if (request.also.at.address != 0) {
        engine.write(job, request.tile, request.also);
      }
      break;
    case Command::run:
    case Command::run_in_turn:
      engine.run(job, request.target,
                 [&] { request.command == Command::run_in_turn ? done() : void(); });
      if (request.command == Command::run_in_turn) {
        return;
      }
      break;
    case Command::run_batches:
      for (int64_t loop = 0; loop < request.batches.loops; ++loop) {
        engine.run_batch(job, request.target, request.batches, loop, request.accumulates);
        done();
      }
      return;
    case Command::release:
      break;
  }
  done();
}

struct Letter {
  Request request;
  Job job;
  uint32_t object = 0;
  uint32_t version = 0;   // It changes whenever the factors may have.
  bool is_joint = false;  // Both vector cores send it, and the first one's is carried out for both.
  bool uses_hf32 = false;
  bool hf32_ties_toward_zero = false;
};

// Functions differ between the core types, so the cube core takes them from its own objects.
struct Callbacks {
  CopyOut c = nullptr;
  CopyIn a = nullptr;
  CopyIn b = nullptr;

  constexpr void install(Job& job) const {
    job.copy_out = c;
    job.factors[kA].copy = a;
    job.factors[kB].copy = b;
  }
};

// Waits for the other vector core's twin of a joint letter, and makes one of the two. Returns
// whether that core is there to be answered.
__aicore__ inline bool join(Letter& letter, int32_t client) {
  Letter twin;
  if (take_request(&twin, sizeof twin, 1 - client) == kNoClient) {
    return false;
  }
  if (!twin.is_joint || twin.request.command != letter.request.command) {
    refuse("gets different calls from its two vector cores, for a Matmul whose A and B they share");
  }
  const uint64_t second = (client == 0 ? twin : letter).request.target.at.address;
  if (client != 0) {
    letter = twin;
  }
  letter.request.target.is_split = in_ub(letter.request.target.at);
  letter.request.target.second_address = second;
  return true;
}

// Not inlined, so that the line of each request stands for all the work that it causes.
__attribute__((noinline)) __aicore__ inline void serve(const Callbacks* callbacks) {
  Engine engine;
  Letter letter;
  uint64_t served = UINT64_MAX;
  int32_t holder = kAnyClient;  // Whose tile is in L0C.
  for (;;) {
    const int32_t client = take_request(&letter, sizeof letter, holder);
    if (client == kNoClient && holder == kAnyClient) {
      return;
    }
    holder = kAnyClient;
    if (client == kNoClient) {
      continue;
    }
    const bool answers_both = letter.is_joint && join(letter, client);
    const Command command = letter.request.command;
    const uint64_t version =
        uint64_t{letter.version} << 8 | letter.object << 1 | (answers_both ? 0 : client);
    callbacks[letter.object].install(letter.job);
    if (command != Command::release) {
      engine.resume(letter.job, version != served);
      served = version;
      AscendC::SetHF32Mode(letter.uses_hf32);
      AscendC::SetHF32TransMode(letter.hf32_ties_toward_zero);
    }
    carry_out(engine, letter.job, letter.request, [&] {
      if (command == Command::multiply) {
        order(PIPE_M, PIPE_FIX);
      }
      reply(client);
      answers_both ? reply(1 - client) : void();
    });
    holder = command == Command::multiply ? client : kAnyClient;
  }
}

}  // namespace shmsim::ascendc::matmul
