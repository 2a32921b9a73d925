// Stands between the program and its MPI library, through MPI's profiling interface, so that the
// machine knows when a host thread waits for another PE there, and the checker what order that
// gives.
//
// It is seen only if libshmsim comes before the MPI library on the link line. Every argument is an
// integer, a pointer or a handle, and is passed on as one word without being understood.
#include <fmt/core.h>

#include "bootstrap/error.h"
#include "bootstrap/mpi_library.h"
#include "device/host/host.h"
#include "device/os/process.h"
#include "device/os/threads.h"
#include "interposed/mpi_order.h"
#include "interposed/next_definition.h"
#include "observers/checker/message_order.h"

namespace shmsim {
namespace {

namespace mpi = bootstrap::mpi;
using mpi::Word;
using mpi_order::Arrival;
using mpi_order::Flow;
using Kind = BlockedOutside::Kind;

constexpr Kind kPairwise = Kind::point_to_point;

[[gnu::constructor]] void tell_whether_mpi_calls_are_seen() {
  checker::MessageOrder::calls_are_seen =
      !is_loaded_before_shmsim("libmpi.so") && !is_loaded_before_shmsim("libmpich.so");
}

Kind collective_over(Word communicator) {
  const Word handle = mpi::is_open_mpi() ? communicator : static_cast<std::uint32_t>(communicator);
  return handle == mpi::world() ? Kind::collective : Kind::point_to_point;
}

template <typename... Words>
int call_library(const HostCall& call, Words... words) {
  try {
    return mpi::call(fmt::format("P{}", call.name).c_str(), words...);
  } catch (const bootstrap::Error& error) {
    give_up(ExitStatus::cannot_run, error.what());
  }
}

// The ranks may be more than any job of theirs has, and a host may then wait for one outside it.
template <typename... Words>
int start(const HostCall& call, Words... words) {
  const LibraryThreads threads;
  const int status = call_library(call, words...);
  if (int rank = 0, ranks = 0; status == 0 &&
                               mpi::call("PMPI_Comm_rank", mpi::world(), &rank) == 0 &&
                               mpi::call("PMPI_Comm_size", mpi::world(), &ranks) == 0) {
    count_as(static_cast<PeId>(rank), ranks, /*takes_over=*/false);
  }
  return status;
}

// Every call that can wait for another PE passes through here.
template <typename... Words>
int block(const HostCall& call, Kind kind, const Arrival& arrival, Words... words) {
  const int status = (BlockedOutside(call, kind), call_library(call, words...));
  arrival.take(call);
  return status;
}

struct Collective {
  Word comm;
  Flow flow = Flow::all_to_all;
  Word root = 0;

  Arrival enter(const HostCall& call) const {
    return mpi_order::enter_collective(call, comm, flow, root);
  }
};

template <typename... Words>
int meet(const HostCall& call, const Collective& collective, Words... words) {
  return block(call, collective_over(collective.comm), collective.enter(call), words...);
}

// The request is the call's last argument.
template <typename... Words>
int begin(const HostCall& call, Word request, const Arrival& arrival, Words... words) {
  const int status = call_library(call, words..., request);
  if (status == 0) {
    mpi_order::keep_for_request(request, arrival);
  }
  return status;
}

template <typename... Words>
int wait(const HostCall& call, Word requests, Word count, Words... words) {
  const mpi_order::Completions completions(call, requests, count);
  return block(call, kPairwise, {}, words...);
}

template <typename... Words>
int test(const HostCall& call, Word requests, Word count, Words... words) {
  note_spin(Spin::look);
  const mpi_order::Completions completions(call, requests, count);
  return call_library(call, words...);
}

}  // namespace

extern "C" {

int MPI_Init(Word count, Word arguments) { return start(SHMSIM_HOST_CALL, count, arguments); }

int MPI_Init_thread(Word count, Word arguments, Word required, Word provided) {
  return start(SHMSIM_HOST_CALL, count, arguments, required, provided);
}

int MPI_Finalize() { return meet(SHMSIM_HOST_CALL, {mpi::world()}); }

// ---- Collectives ----

int MPI_Barrier(Word comm) { return meet(SHMSIM_HOST_CALL, {comm}, comm); }

int MPI_Bcast(Word data, Word count, Word type, Word root, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm, Flow::from_root, root}, data, count, type, root, comm);
}

int MPI_Reduce(Word from, Word into, Word count, Word type, Word op, Word root, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm, Flow::to_root, root}, from, into, count, type, op, root,
              comm);
}

int MPI_Allreduce(Word from, Word into, Word count, Word type, Word op, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm}, from, into, count, type, op, comm);
}

int MPI_Scan(Word from, Word into, Word count, Word type, Word op, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm, Flow::upward}, from, into, count, type, op, comm);
}

int MPI_Exscan(Word from, Word into, Word count, Word type, Word op, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm, Flow::upward}, from, into, count, type, op, comm);
}

int MPI_Reduce_scatter(Word from, Word into, Word counts, Word type, Word op, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm}, from, into, counts, type, op, comm);
}

int MPI_Reduce_scatter_block(Word from, Word into, Word count, Word type, Word op, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm}, from, into, count, type, op, comm);
}

int MPI_Gather(Word from, Word sent, Word sent_type, Word into, Word received, Word received_type,
               Word root, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm, Flow::to_root, root}, from, sent, sent_type, into, received,
              received_type, root, comm);
}

int MPI_Gatherv(Word from, Word sent, Word sent_type, Word into, Word received, Word received_at,
                Word received_type, Word root, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm, Flow::to_root, root}, from, sent, sent_type, into, received,
              received_at, received_type, root, comm);
}

int MPI_Scatter(Word from, Word sent, Word sent_type, Word into, Word received, Word received_type,
                Word root, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm, Flow::from_root, root}, from, sent, sent_type, into,
              received, received_type, root, comm);
}

int MPI_Scatterv(Word from, Word sent, Word sent_at, Word sent_type, Word into, Word received,
                 Word received_type, Word root, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm, Flow::from_root, root}, from, sent, sent_at, sent_type, into,
              received, received_type, root, comm);
}

int MPI_Allgather(Word from, Word sent, Word sent_type, Word into, Word received,
                  Word received_type, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm}, from, sent, sent_type, into, received, received_type, comm);
}

int MPI_Allgatherv(Word from, Word sent, Word sent_type, Word into, Word received, Word received_at,
                   Word received_type, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm}, from, sent, sent_type, into, received, received_at,
              received_type, comm);
}

int MPI_Alltoall(Word from, Word sent, Word sent_type, Word into, Word received, Word received_type,
                 Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm}, from, sent, sent_type, into, received, received_type, comm);
}

int MPI_Alltoallv(Word from, Word sent, Word sent_at, Word sent_type, Word into, Word received,
                  Word received_at, Word received_type, Word comm) {
  return meet(SHMSIM_HOST_CALL, {comm}, from, sent, sent_at, sent_type, into, received, received_at,
              received_type, comm);
}

int MPI_Comm_dup(Word comm, Word made) { return meet(SHMSIM_HOST_CALL, {comm}, comm, made); }

int MPI_Comm_split(Word comm, Word color, Word key, Word made) {
  return meet(SHMSIM_HOST_CALL, {comm}, comm, color, key, made);
}

int MPI_Ibarrier(Word comm, Word request) {
  const HostCall call = SHMSIM_HOST_CALL;
  return begin(call, request, Collective{comm}.enter(call), comm);
}

int MPI_Ibcast(Word data, Word count, Word type, Word root, Word comm, Word request) {
  const HostCall call = SHMSIM_HOST_CALL;
  return begin(call, request, Collective{comm, Flow::from_root, root}.enter(call), data, count,
               type, root, comm);
}

int MPI_Ireduce(Word from, Word into, Word count, Word type, Word op, Word root, Word comm,
                Word request) {
  const HostCall call = SHMSIM_HOST_CALL;
  return begin(call, request, Collective{comm, Flow::to_root, root}.enter(call), from, into, count,
               type, op, root, comm);
}

int MPI_Iallreduce(Word from, Word into, Word count, Word type, Word op, Word comm, Word request) {
  const HostCall call = SHMSIM_HOST_CALL;
  return begin(call, request, Collective{comm}.enter(call), from, into, count, type, op, comm);
}

#define SHMSIM_BEGINS_EXCHANGE(name)                                                           \
  int name(Word from, Word sent, Word sent_type, Word into, Word received, Word received_type, \
           Word comm, Word request) {                                                          \
    const HostCall call = SHMSIM_HOST_CALL;                                                    \
    return begin(call, request, Collective{comm}.enter(call), from, sent, sent_type, into,     \
                 received, received_type, comm);                                               \
  }
SHMSIM_BEGINS_EXCHANGE(MPI_Iallgather)
SHMSIM_BEGINS_EXCHANGE(MPI_Ialltoall)
#undef SHMSIM_BEGINS_EXCHANGE

// ---- Point to point ----

#define SHMSIM_SENDS(blocking, beginning, synchronous)                                         \
  int blocking(Word from, Word count, Word type, Word target, Word tag, Word comm) {           \
    const HostCall call = SHMSIM_HOST_CALL;                                                    \
    return block(call, kPairwise, mpi_order::send(call, comm, target, tag, synchronous), from, \
                 count, type, target, tag, comm);                                              \
  }                                                                                            \
  int beginning(Word from, Word count, Word type, Word target, Word tag, Word comm,            \
                Word request) {                                                                \
    const HostCall call = SHMSIM_HOST_CALL;                                                    \
    return begin(call, request, mpi_order::send(call, comm, target, tag, synchronous), from,   \
                 count, type, target, tag, comm);                                              \
  }
SHMSIM_SENDS(MPI_Send, MPI_Isend, false)
SHMSIM_SENDS(MPI_Bsend, MPI_Ibsend, false)
SHMSIM_SENDS(MPI_Rsend, MPI_Irsend, false)
SHMSIM_SENDS(MPI_Ssend, MPI_Issend, true)
#undef SHMSIM_SENDS

int MPI_Recv(Word into, Word count, Word type, Word source, Word tag, Word comm, Word status) {
  const HostCall call = SHMSIM_HOST_CALL;
  return block(call, kPairwise, mpi_order::receive(call, comm, source, tag), into, count, type,
               source, tag, comm, status);
}

int MPI_Irecv(Word into, Word count, Word type, Word source, Word tag, Word comm, Word request) {
  const HostCall call = SHMSIM_HOST_CALL;
  return begin(call, request, mpi_order::receive(call, comm, source, tag), into, count, type,
               source, tag, comm);
}

int MPI_Sendrecv(Word from, Word sent, Word sent_type, Word target, Word sent_tag, Word into,
                 Word received, Word received_type, Word source, Word received_tag, Word comm,
                 Word status) {
  const HostCall call = SHMSIM_HOST_CALL;
  mpi_order::send(call, comm, target, sent_tag);
  return block(call, kPairwise, mpi_order::receive(call, comm, source, received_tag), from, sent,
               sent_type, target, sent_tag, into, received, received_type, source, received_tag,
               comm, status);
}

int MPI_Sendrecv_replace(Word data, Word count, Word type, Word target, Word sent_tag, Word source,
                         Word received_tag, Word comm, Word status) {
  const HostCall call = SHMSIM_HOST_CALL;
  mpi_order::send(call, comm, target, sent_tag);
  return block(call, kPairwise, mpi_order::receive(call, comm, source, received_tag), data, count,
               type, target, sent_tag, source, received_tag, comm, status);
}

int MPI_Probe(Word source, Word tag, Word comm, Word status) {
  return block(SHMSIM_HOST_CALL, kPairwise, mpi_order::probe(comm, source, tag), source, tag, comm,
               status);
}

int MPI_Iprobe(Word source, Word tag, Word comm, const int* found, Word status) {
  const HostCall call = SHMSIM_HOST_CALL;
  const int error = test(call, 0, 0, source, tag, comm, found, status);
  if (error == 0 && *found != 0) {
    mpi_order::probe(comm, source, tag).take(call);
  }
  return error;
}

// ---- Requests ----

int MPI_Wait(Word request, Word status) {
  return wait(SHMSIM_HOST_CALL, request, 1, request, status);
}

int MPI_Waitall(Word count, Word requests, Word statuses) {
  return wait(SHMSIM_HOST_CALL, requests, count, count, requests, statuses);
}

int MPI_Waitany(Word count, Word requests, Word index, Word status) {
  return wait(SHMSIM_HOST_CALL, requests, count, count, requests, index, status);
}

int MPI_Waitsome(Word count, Word requests, Word done, Word indices, Word statuses) {
  return wait(SHMSIM_HOST_CALL, requests, count, count, requests, done, indices, statuses);
}

int MPI_Test(Word request, Word done, Word status) {
  return test(SHMSIM_HOST_CALL, request, 1, request, done, status);
}

int MPI_Testall(Word count, Word requests, Word done, Word statuses) {
  return test(SHMSIM_HOST_CALL, requests, count, count, requests, done, statuses);
}

int MPI_Testany(Word count, Word requests, Word index, Word done, Word status) {
  return test(SHMSIM_HOST_CALL, requests, count, count, requests, index, done, status);
}

int MPI_Testsome(Word count, Word requests, Word done, Word indices, Word statuses) {
  return test(SHMSIM_HOST_CALL, requests, count, count, requests, done, indices, statuses);
}

}  // extern "C"

}  // namespace shmsim
