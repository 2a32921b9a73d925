// Stands between the program and its MPI library, through MPI's profiling interface, so that the
// machine knows when a host thread waits for another PE there.
//
// It is seen only if libshmsim comes before the MPI library on the link line. Every argument is an
// integer, a pointer or a handle, and is passed on as one word without being understood.
#include <fmt/core.h>

#include "bootstrap/error.h"
#include "bootstrap/mpi_library.h"
#include "device/host/host.h"
#include "device/os/process.h"
#include "device/os/threads.h"
#include "interposed/next_definition.h"
#include "observers/checker/message_order.h"

namespace shmsim {
namespace {

namespace mpi = bootstrap::mpi;
using mpi::Word;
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
int block(const HostCall& call, Kind kind, Words... words) {
  const checker::MessageOrder order(call, kind == Kind::collective);
  const BlockedOutside blocked(call, kind);
  return call_library(call, words...);
}

}  // namespace

extern "C" {

int MPI_Init(Word count, Word arguments) { return start(SHMSIM_HOST_CALL, count, arguments); }

int MPI_Init_thread(Word count, Word arguments, Word required, Word provided) {
  return start(SHMSIM_HOST_CALL, count, arguments, required, provided);
}

int MPI_Finalize() { return block(SHMSIM_HOST_CALL, Kind::collective); }

// ---- Collectives ----

int MPI_Barrier(Word comm) { return block(SHMSIM_HOST_CALL, collective_over(comm), comm); }

int MPI_Bcast(Word data, Word count, Word type, Word root, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), data, count, type, root, comm);
}

int MPI_Reduce(Word from, Word into, Word count, Word type, Word op, Word root, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, into, count, type, op, root, comm);
}

int MPI_Allreduce(Word from, Word into, Word count, Word type, Word op, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, into, count, type, op, comm);
}

int MPI_Scan(Word from, Word into, Word count, Word type, Word op, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, into, count, type, op, comm);
}

int MPI_Exscan(Word from, Word into, Word count, Word type, Word op, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, into, count, type, op, comm);
}

int MPI_Reduce_scatter(Word from, Word into, Word counts, Word type, Word op, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, into, counts, type, op, comm);
}

int MPI_Reduce_scatter_block(Word from, Word into, Word count, Word type, Word op, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, into, count, type, op, comm);
}

int MPI_Gather(Word from, Word sent, Word sent_type, Word into, Word received, Word received_type,
               Word root, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, sent, sent_type, into, received,
               received_type, root, comm);
}

int MPI_Gatherv(Word from, Word sent, Word sent_type, Word into, Word received, Word received_at,
                Word received_type, Word root, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, sent, sent_type, into, received,
               received_at, received_type, root, comm);
}

int MPI_Scatter(Word from, Word sent, Word sent_type, Word into, Word received, Word received_type,
                Word root, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, sent, sent_type, into, received,
               received_type, root, comm);
}

int MPI_Scatterv(Word from, Word sent, Word sent_at, Word sent_type, Word into, Word received,
                 Word received_type, Word root, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, sent, sent_at, sent_type, into,
               received, received_type, root, comm);
}

int MPI_Allgather(Word from, Word sent, Word sent_type, Word into, Word received,
                  Word received_type, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, sent, sent_type, into, received,
               received_type, comm);
}

int MPI_Allgatherv(Word from, Word sent, Word sent_type, Word into, Word received, Word received_at,
                   Word received_type, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, sent, sent_type, into, received,
               received_at, received_type, comm);
}

int MPI_Alltoall(Word from, Word sent, Word sent_type, Word into, Word received, Word received_type,
                 Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, sent, sent_type, into, received,
               received_type, comm);
}

int MPI_Alltoallv(Word from, Word sent, Word sent_at, Word sent_type, Word into, Word received,
                  Word received_at, Word received_type, Word comm) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), from, sent, sent_at, sent_type, into,
               received, received_at, received_type, comm);
}

int MPI_Comm_dup(Word comm, Word made) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), comm, made);
}

int MPI_Comm_split(Word comm, Word color, Word key, Word made) {
  return block(SHMSIM_HOST_CALL, collective_over(comm), comm, color, key, made);
}

// ---- Point to point ----

int MPI_Send(Word from, Word count, Word type, Word target, Word tag, Word comm) {
  return block(SHMSIM_HOST_CALL, kPairwise, from, count, type, target, tag, comm);
}

int MPI_Ssend(Word from, Word count, Word type, Word target, Word tag, Word comm) {
  return block(SHMSIM_HOST_CALL, kPairwise, from, count, type, target, tag, comm);
}

// It does not block, but its message carries order to a call that does.
int MPI_Isend(Word from, Word count, Word type, Word target, Word tag, Word comm, Word request) {
  const checker::MessageOrder order(SHMSIM_HOST_CALL, false);
  return call_library(SHMSIM_HOST_CALL, from, count, type, target, tag, comm, request);
}

int MPI_Recv(Word into, Word count, Word type, Word source, Word tag, Word comm, Word status) {
  return block(SHMSIM_HOST_CALL, kPairwise, into, count, type, source, tag, comm, status);
}

int MPI_Sendrecv(Word from, Word sent, Word sent_type, Word target, Word sent_tag, Word into,
                 Word received, Word received_type, Word source, Word received_tag, Word comm,
                 Word status) {
  return block(SHMSIM_HOST_CALL, kPairwise, from, sent, sent_type, target, sent_tag, into, received,
               received_type, source, received_tag, comm, status);
}

int MPI_Probe(Word source, Word tag, Word comm, Word status) {
  return block(SHMSIM_HOST_CALL, kPairwise, source, tag, comm, status);
}

int MPI_Wait(Word request, Word status) {
  return block(SHMSIM_HOST_CALL, kPairwise, request, status);
}

int MPI_Waitall(Word count, Word requests, Word statuses) {
  return block(SHMSIM_HOST_CALL, kPairwise, count, requests, statuses);
}

int MPI_Waitany(Word count, Word requests, Word index, Word status) {
  return block(SHMSIM_HOST_CALL, kPairwise, count, requests, index, status);
}

}  // extern "C"

}  // namespace shmsim
