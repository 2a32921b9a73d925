// member NPES PE WHERE: joins, greets its neighbour and leaves.
//
// WHERE is an address, or the path of a file through which PE 0 hands round a unique ID. If they
// are set, TLS_INFO goes to the first TLS setter, and TLS_KEY and TLS_PASSWORD, spelt backwards, to
// the second.
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>

#include "examples/hello/greet.h"

namespace {

int spell_forwards(const char* cipher, size_t length, char* plain, size_t& plain_length) {
  std::reverse_copy(cipher, cipher + length, plain);
  plain_length = length;
  return 0;
}

void ask_for_tls() {
  if (const char* info = std::getenv("TLS_INFO")) {
    REQUIRE_OK(aclshmemx_set_conf_store_tls(true, info, std::strlen(info)));
  }
  if (const char* key = std::getenv("TLS_KEY")) {
    const std::string password = std::getenv("TLS_PASSWORD");
    REQUIRE_OK(aclshmemx_set_config_store_tls_key(key, std::strlen(key), password.data(),
                                                  password.size(), spell_forwards));
  }
}

aclshmemx_uniqueid_t hand_round(int pe, const std::string& file) {
  aclshmemx_uniqueid_t id = ACLSHMEM_UNIQUEID_INITIALIZER;
  if (pe == 0) {
    REQUIRE_OK(aclshmemx_get_uniqueid(&id));
    std::ofstream(file + ".new").write(id.internal, sizeof id.internal);
    std::filesystem::rename(file + ".new", file);
  }
  while (!std::ifstream(file).read(id.internal, sizeof id.internal)) {
    ::usleep(1000);
  }
  return id;
}

}  // namespace

int main(int, char** argv) {
  const int pes = std::atoi(argv[1]);
  const int pe = std::atoi(argv[2]);
  ask_for_tls();
  aclshmemx_init_attr_t attributes{};
  if (argv[3][0] == '/') {
    aclshmemx_uniqueid_t id = hand_round(pe, argv[3]);
    REQUIRE_OK(aclshmemx_set_attr_uniqueid_args(pe, pes, kHeapBytes, &id, &attributes));
    return greet(ACLSHMEMX_INIT_WITH_UNIQUEID, attributes);
  }
  attributes.n_pes = pes;
  attributes.my_pe = pe;
  attributes.local_mem_size = kHeapBytes;
  std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "%s", argv[3]);
  return greet(ACLSHMEMX_INIT_WITH_DEFAULT, attributes);
}
