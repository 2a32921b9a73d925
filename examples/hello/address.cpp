// Hello, with an address at which PE 0 listens and the others call.
//
//   shmsim run -n 4 -- hello_address {npes} {pe} {ipport}
#include "greet.h"

int main(int argc, char** argv) {
  require(argc == 4, "usage: hello_address NPES PE IPPORT");
  aclshmemx_init_attr_t attributes{};
  attributes.n_pes = std::atoi(argv[1]);
  attributes.my_pe = std::atoi(argv[2]);
  std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "%s", argv[3]);
  attributes.local_mem_size = kHeapBytes;
  return greet(ACLSHMEMX_INIT_WITH_DEFAULT, attributes);
}
