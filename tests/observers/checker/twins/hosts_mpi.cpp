// Hosts that also use MPI.
// clang-format off
#include <mpi.h>

#include "twin.h"

// twin rule26_pe_number_unlike_the_rank
TWIN(rule26_pe_number_unlike_the_rank) {
  MPI_Init(nullptr, nullptr);
  {
    Job job(run, 0, false);
    aclshmemx_init_attr_t attributes = job.attributes();
    attributes.my_pe = run.faulty ? 1 - run.pe : run.pe;
    aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_MPI, &attributes);  // error: collective-mismatch
    aclshmem_finalize();
  }
  MPI_Finalize();
}

// twin order_from_mpi_calls
TWIN(order_from_mpi_calls) {
  MPI_Init(nullptr, nullptr);
  {
    Job job(run);
    int32_t* word = job.zeros();
    int32_t token = 0;
    if (run.pe == 0) aclrtMemset(word, 4, 1, 4);
    MPI_Barrier(MPI_COMM_WORLD);
    if (run.pe == 0 && run.faulty) aclrtMemset(word, 4, 2, 4);  // note: writes 4 bytes
    if (run.pe == 1) aclshmem_int32_g(word, 0);  // error: race
    if (run.pe == 1) MPI_Send(&token, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    if (run.pe == 0) MPI_Recv(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (run.pe == 0) aclrtMemset(word, 4, 3, 4);
  }
  MPI_Finalize();
}

// The write comes between two messages, and the receiver takes the second one's first.
// twin messages_by_tag
TWIN(messages_by_tag) {
  MPI_Init(nullptr, nullptr);
  {
    Job job(run);
    int32_t* word = job.zeros();
    int32_t tokens[2] = {};
    MPI_Request requests[2];
    for (int tag = 0; tag < 2; ++tag) {
      if (run.pe == 0 && tag == 1) aclrtMemset(word, 4, 1, 4);
      if (run.pe == 0) MPI_Isend(&tokens[tag], 1, MPI_INT, 1, tag, MPI_COMM_WORLD, &requests[tag]);
      if (run.pe == 1) MPI_Irecv(&tokens[tag], 1, MPI_INT, 0, tag, MPI_COMM_WORLD, &requests[tag]);
    }
    for (int done = 0; done == 0;) MPI_Test(&requests[run.faulty ? 0 : 1], &done, MPI_STATUS_IGNORE);
    if (run.pe == 1) aclshmem_int32_g(word, 0);  // error: race
    MPI_Status statuses[2];
    MPI_Waitall(2, requests, statuses);
  }
  MPI_Finalize();
}

// twin reduction_towards_its_root: -n 3
TWIN(reduction_towards_its_root) {
  MPI_Init(nullptr, nullptr);
  {
    Job job(run);
    int32_t* word = job.zeros();
    MPI_Comm ends = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, run.pe % 2, -run.pe, &ends);
    int32_t sum = 0;
    if (run.pe == 0) aclrtMemset(word, 4, 1, 4);
    if (run.pe != 1) MPI_Reduce(&run.pe, &sum, 1, MPI_INT, MPI_SUM, run.faulty ? 1 : 0, ends);
    if (run.pe == 2) aclshmem_int32_g(word, 0);  // error: race
    MPI_Comm_free(&ends);
  }
  MPI_Finalize();
}
