// Usage: PES PE IP_PORT TWIN faulty|correct
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "twins/twin.h"

namespace {

std::map<std::string, void (*)(const Run&)>& twins() {
  static std::map<std::string, void (*)(const Run&)> all;
  return all;
}

}  // namespace

Twin::Twin(const char* name, void (*body)(const Run&)) { twins()[name] = body; }

void require(bool holds) {
  if (!holds) {
    std::fputs("a call failed, or a result is wrong\n", stderr);
    std::exit(3);
  }
}

Job::Job(const Run& run, int engines, bool joined) : run_(run), engines_(engines), joined_(joined) {
  require(aclInit(nullptr) == 0 && aclrtSetDevice(run.pe) == 0 && aclrtCreateStream(&stream) == 0);
  if (joined) {
    aclshmemx_init_attr_t asked = attributes();
    require(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &asked) == 0);
  }
}

Job::~Job() {
  wait();
  if (joined_) {
    aclshmem_finalize();
  }
  aclrtDestroyStream(stream);
  aclrtResetDevice(run_.pe);
  aclFinalize();
}

aclshmemx_init_attr_t Job::attributes() const {
  aclshmemx_init_attr_t asked{};
  asked.my_pe = run_.pe;
  asked.n_pes = run_.pes;
  std::snprintf(asked.ip_port, sizeof(asked.ip_port), "%s", run_.ip_port);
  asked.local_mem_size = 1024 * 1024 * 1024;
  asked.option_attr.data_op_engine_type =
      static_cast<data_op_engine_type_t>(ACLSHMEM_DATA_OP_MTE | engines_);
  return asked;
}

int32_t* Job::zeros(int words) const {
  const size_t bytes = words * sizeof(int32_t);
  void* block = aclshmem_align(512, bytes);
  require(aclrtMemset(block, bytes, 0, bytes) == 0);
  aclshmem_barrier_all();
  return static_cast<int32_t*>(block);
}

int32_t* Job::samples(int words) const {
  auto* block = static_cast<int32_t*>(aclshmem_align(512, words * sizeof(int32_t)));
  fill(block, words);
  aclshmem_barrier_all();
  return block;
}

int32_t* Job::device_samples(int words) const {
  void* block = nullptr;
  require(aclrtMalloc(&block, words * sizeof(int32_t), ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  fill(static_cast<int32_t*>(block), words);
  return static_cast<int32_t*>(block);
}

void Job::fill(int32_t* block, int words) const {
  static int32_t next = run_.pe * 10'000'000;
  std::vector<int32_t> values(words);
  for (int32_t& value : values) {
    value = ++next;
  }
  const size_t bytes = words * sizeof(int32_t);
  require(aclrtMemcpy(block, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE) == 0);
}

void Job::wait() const { aclrtSynchronizeStream(stream); }

void Job::wait_for_all() const {
  wait();
  aclshmem_barrier_all();
}

int main(int count, char** arguments) {
  require(count == 6);
  twins().at(arguments[4])({std::atoi(arguments[1]), std::atoi(arguments[2]), arguments[3],
                            std::string(arguments[5]) == "faulty"});
}
