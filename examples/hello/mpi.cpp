// Hello, with the ranks of an MPI communicator as the PEs.
//
//   mpirun.openmpi -n 4 hello_ompi
//   mpirun.mpich -n 4 hello_mpich
#include <mpi.h>

#include "greet.h"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm communicator = MPI_COMM_WORLD;
  aclshmemx_init_attr_t attributes{};
  MPI_Comm_size(communicator, &attributes.n_pes);
  MPI_Comm_rank(communicator, &attributes.my_pe);
  attributes.local_mem_size = kHeapBytes;
  attributes.comm_args = &communicator;
  const int result = greet(ACLSHMEMX_INIT_WITH_MPI, attributes);
  MPI_Finalize();
  return result;
}
