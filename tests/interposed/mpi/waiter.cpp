// Mixes MPI's barrier with SHMEM's. With an argument, rank 0 takes them in the other order.
#include <mpi.h>

#include "acl/acl.h"
#include "shmem.h"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  aclshmemx_init_attr_t attributes{};
  MPI_Comm_size(MPI_COMM_WORLD, &attributes.n_pes);
  MPI_Comm_rank(MPI_COMM_WORLD, &attributes.my_pe);
  attributes.local_mem_size = 2 << 20;
  aclrtSetDevice(attributes.my_pe);
  aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_MPI, &attributes);

  if (argc > 1 && attributes.my_pe == 0) {
    MPI_Barrier(MPI_COMM_WORLD);
  }
  aclshmem_barrier_all();

  // Only MPI orders each PE's write before the other's read.
  auto* word = static_cast<int32_t*>(aclshmem_malloc(sizeof(int32_t)));
  aclrtMemsetD32(word, sizeof *word, 7, 1);

  // Arguments reach the library unchanged, those on the stack too.
  const int other = 1 - attributes.my_pe;
  int received = -1;
  int sum = 0;
  MPI_Sendrecv(&attributes.my_pe, 1, MPI_INT, other, 5, &received, 1, MPI_INT, other, 5,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Allreduce(&received, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  const int32_t theirs = aclshmem_int32_g(word, other);
  aclshmem_finalize();
  MPI_Finalize();
  return received == other && sum == 1 && theirs == 7 ? 0 : 1;
}
