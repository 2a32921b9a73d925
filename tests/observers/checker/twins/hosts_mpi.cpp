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
