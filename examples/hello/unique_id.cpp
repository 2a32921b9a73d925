// Hello, with a unique ID that PE 0 makes and the program hands round. Any means will do for that;
// here PE 0 forks the others, which so inherit it.
//
//   hello_unique_id 4
#include <sys/wait.h>
#include <unistd.h>

#include "greet.h"

int main(int argc, char** argv) {
  require(argc == 2, "usage: hello_unique_id NPES");
  const int pes = std::atoi(argv[1]);
  aclshmemx_uniqueid_t id = ACLSHMEM_UNIQUEID_INITIALIZER;
  REQUIRE_OK(aclshmemx_get_uniqueid(&id));

  int me = 0;
  for (int pe = 1; pe < pes && me == 0; ++pe) {
    const pid_t child = fork();
    require(child >= 0, "fork");
    me = child == 0 ? pe : 0;
  }

  aclshmemx_init_attr_t attributes{};
  REQUIRE_OK(aclshmemx_set_attr_uniqueid_args(me, pes, kHeapBytes, &id, &attributes));
  const int result = greet(ACLSHMEMX_INIT_WITH_UNIQUEID, attributes);
  for (int status = 0; wait(&status) > 0;) {
    require(status == 0, "another PE");
  }
  return result;
}
