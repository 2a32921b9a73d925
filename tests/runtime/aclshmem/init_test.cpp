// Init and finalize: the three modes, the status codes, and the log.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "device/settings/settings.h"
#include "shmem.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

using Attributes = aclshmemx_init_attr_t;
using Change = std::function<void(Attributes&)>;

Attributes attributes_for(int pe, int pes, const std::string& ip_port) {
  Attributes attributes{.my_pe = pe, .n_pes = pes, .local_mem_size = 2 << 20};
  std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "%s", ip_port.c_str());
  return attributes;
}

// Each PE prints what `body` returns.
std::vector<Result> run_pes(int pes, const std::function<int(Attributes)>& body) {
  const FreePort port;
  std::vector<Process> processes;
  for (int pe = 0; pe < pes; ++pe) {
    processes.emplace_back([&] {
      reload_settings();
      aclrtSetDevice(pe);
      std::printf("%d\n", body(attributes_for(pe, pes, port.ip_port())));
      std::exit(0);
      return 0;
    });
  }
  return finish_all(processes);
}

// Returns the sum of all PEs' numbers as read from their heaps, or a status.
int sum_over_job(aclshmemx_bootstrap_t mode, Attributes attributes) {
  if (const int status = aclshmemx_init_attr(mode, &attributes)) {
    return aclshmemx_init_status() == ACLSHMEM_STATUS_NOT_INITIALIZED ? status : 0;
  }
  auto* word = static_cast<int32_t*>(aclshmem_malloc(sizeof(int32_t)));
  aclshmem_int32_p(word, aclshmem_my_pe() + 1, aclshmem_my_pe());
  aclshmem_barrier_all();
  int sum = 0;
  for (int pe = 0; pe < aclshmem_n_pes(); ++pe) {
    sum += aclshmem_int32_g(word, pe);
  }
  const bool was_initialised = aclshmemx_init_status() == ACLSHMEM_STATUS_IS_INITIALIZED;
  return aclshmem_finalize() == 0 && was_initialised ? sum : 0;
}

int sum_by_default(const Attributes& attributes) {
  return sum_over_job(ACLSHMEMX_INIT_WITH_DEFAULT, attributes);
}

void expect_all_print(const std::vector<Result>& results, int number, int status = 0) {
  for (const Result& result : results) {
    EXPECT_EQ(result.out, std::to_string(number) + "\n") << result;
    EXPECT_EQ(result.status, status) << result;
  }
}

TEST(Init, RepeatsAtOneAddress) {
  expect_all_print(run_pes(3,
                           [](Attributes attributes) {
                             attributes.comm_args =
                                 reinterpret_cast<void*>(8);  // Left dangling, as real programs do.
                             return sum_by_default(attributes) + sum_by_default(attributes) +
                                    sum_by_default(attributes);
                           }),
                   18);
}

TEST(Init, TakesAUniqueIdInEitherMode) {
  for (const auto mode : {ACLSHMEMX_INIT_WITH_UNIQUEID, ACLSHMEMX_INIT_WITH_DEFAULT}) {
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    const bootstrap::Descriptor reading(ends[0]);
    const bootstrap::Descriptor writing(ends[1]);
    expect_all_print(run_pes(2,
                             [&](const Attributes& given) {
                               aclshmemx_uniqueid_t id{};
                               const bool has_id =
                                   given.my_pe == 0 ? aclshmemx_get_uniqueid(&id) == 0 &&
                                                          write(writing.get(), &id, sizeof id) > 0
                                                    : read(reading.get(), &id, sizeof id) > 0;
                               Attributes attributes;
                               return has_id && aclshmemx_set_attr_uniqueid_args(
                                                    given.my_pe, 2, 2 << 20, &id, &attributes) == 0
                                          ? sum_over_job(mode, attributes)
                                          : 0;
                             }),
                     3);
  }
}

TEST(Init, GivesEachInstanceItsPort) {
  expect_all_print(run_pes(2,
                           [](Attributes attributes) {
                             const std::string given = attributes.ip_port;
                             const int port = std::stoi(given.substr(given.rfind(':') + 1));
                             setenv("SHMEM_INSTANCE_PORT_RANGE",
                                    (std::to_string(port - 3) + ":" + std::to_string(port)).c_str(),
                                    1);
                             std::strcpy(attributes.ip_port, "tcp://127.0.0.1:0");
                             attributes.instance_id = 3;
                             const bool joined =
                                 aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) == 0;
                             const int pes = joined && attributes.ip_port == given
                                                 ? aclshmem_team_n_pes(ACLSHMEM_TEAM_WORLD)
                                                 : 0;
                             return aclshmem_finalize() + pes;
                           }),
                   ACLSHMEM_NOT_SUPPORTED);
}

TEST(Init, RefusesBadAttributesAndSaysWhy) {
  const struct {
    int status;
    const char* why;
    Change change;
  } cases[] = {
      {-1, "my_pe is 1", [](Attributes& a) { a.my_pe = 1; }},
      {-1, "ip_port", [](Attributes& a) { std::strcpy(a.ip_port, "127.0.0.1:8998"); }},
      {-1, "ip_port", [](Attributes& a) { std::memset(a.ip_port, 'x', sizeof a.ip_port); }},
      {-2, "my_pe is -1", [](Attributes& a) { a.my_pe = -1; }},
      {-2, "n_pes is 0", [](Attributes& a) { a.n_pes = 0; }},
      {-2, "not 1 to 16384", [](Attributes& a) { a.n_pes = 16385; }},
      {-2, "local_mem_size", [](Attributes& a) { a.local_mem_size = 0; }},
      {-2, "local_mem_size", [](Attributes& a) { a.local_mem_size += ACLSHMEM_MAX_LOCAL_SIZE; }},
      {-2, "timeout", [](Attributes& a) { a.option_attr.control_operation_timeout = 0; }},
      {-2, "engines", [](Attributes& a) { a.option_attr.data_op_engine_type = {}; }},
      {-2, "port 0", [](Attributes& a) { a.instance_id = 1; }},
      {-3, "2 MiB", [](Attributes& a) { a.local_mem_size = 3 << 20; }},
      {-3, "does not fit",
       [](Attributes& a) {
         setenv("SHMSIM_CHIP", "910B4", 1);
         reload_settings();
         a.local_mem_size = ACLSHMEM_MAX_LOCAL_SIZE;
       }},
      {-3, "PE 1 did not come",
       [](Attributes& a) {
         a.n_pes = 2;
         a.option_attr.shm_init_timeout = 1;
       }},
      {-100, "UDMA",
       [](Attributes& a) { a.option_attr.data_op_engine_type = ACLSHMEM_DATA_OP_UDMA; }},
  };
  for (const auto& [status, why, change] : cases) {
    const FreePort port;
    const Result result = Process([&, &change = change] {
                            Attributes attributes = attributes_for(0, 1, port.ip_port());
                            change(attributes);
                            aclrtSetDevice(0);
                            return -sum_by_default(attributes) + aclshmem_finalize();
                          }).finish();
    EXPECT_EQ(-result.status, status) << result;
    EXPECT_TRUE(contains(result.err, why)) << why << result;
  }
}

TEST(Init, RefusesNullAndUnknownModes) {
  expect_all_print(run_pes(1,
                           [](Attributes attributes) {
                             return aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, nullptr) +
                                    aclshmemx_get_uniqueid(nullptr) +
                                    aclshmemx_init_attr(ACLSHMEMX_INIT_MAX, &attributes) +
                                    aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_UNIQUEID, &attributes);
                           }),
                   4 * ACLSHMEM_INVALID_PARAM);
}

TEST(Init, FailsEverywhereIfHeapsDiffer) {
  const auto results = run_pes(2, [](Attributes attributes) {
    attributes.local_mem_size <<= attributes.my_pe;
    return sum_by_default(attributes);
  });
  expect_all_print(results, ACLSHMEM_INNER_ERROR, 66);
  EXPECT_TRUE(contains(results[0].err, "local_mem_size")) << results[0];
}

TEST(Init, WarnsOfASecondInitAndOfAMissingFinalize) {
  const auto results = run_pes(1, [](Attributes attributes) {
    return aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) * 100 +
           aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes);
  });
  expect_all_print(results, ACLSHMEM_INNER_ERROR);
  EXPECT_TRUE(contains(results[0].err, "already initialised")) << results[0];
  EXPECT_TRUE(contains(results[0].err, "without finalizing")) << results[0];
}

TEST(GlobalExit, EndsEveryPe) {
  for (const Result& result : run_pes(3, [](Attributes attributes) {
         aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes);
         attributes.my_pe == 1 ? aclshmem_global_exit(9) : aclshmem_barrier_all();
         return 0;
       })) {
    EXPECT_EQ(result.status, 9) << result;
  }
}

TEST(Info, NamesTheVersion) {
  int major = 0;
  int minor = 0;
  char name[ACLSHMEM_MAX_NAME_LEN];
  aclshmem_info_get_version(&major, &minor);
  shmem_info_get_name(name);
  EXPECT_EQ(major * 10 + minor, 11);
  EXPECT_STREQ(name, "ACLSHMEM v1.1.1");
  EXPECT_EQ(aclshmemx_set_conf_store_tls(true, "", 0), 0);
  EXPECT_EQ(aclshmemx_set_config_store_tls_key("", 0, "", 0, nullptr), 0);
}

Result join_with_log(const std::function<void()>& set_up) {
  return run_pes(1, [&](const Attributes& attributes) {
    set_up();
    return sum_by_default(attributes);
  })[0];
}

TEST(Log, GoesWhereItsVariablesSay) {
  constexpr const char* kMessage = "PE 0 of 1 has joined";
  EXPECT_EQ(join_with_log([] { aclshmemx_set_log_level(0); }).err, "");
  EXPECT_TRUE(contains(join_with_log([] { setenv("SHMEM_LOG_LEVEL", "INFO", 1); }).err, kMessage));
  EXPECT_TRUE(contains(join_with_log([] {
                         setenv("SHMEM_LOG_LEVEL", "DEBUG", 1);
                         setenv("SHMEM_LOG_TO_STDOUT", "1", 1);
                       }).out,
                       kMessage));
  EXPECT_TRUE(contains(join_with_log([] {
                         setenv("SHMEM_LOG_LEVEL", "INFO", 1);
                         aclshmemx_set_extern_logger([](int level, const char* text) {
                           std::printf("%d:%s", level, text);
                         });
                       }).out,
                       std::string("1:") + kMessage));

  const TemporaryDirectory folder;
  const Result result = run_pes(1, [&](const Attributes&) {
    setenv("SHMEM_LOG_PATH", folder.path().c_str(), 1);
    aclshmemx_set_log_level(5);
    return getpid();
  })[0];
  EXPECT_EQ(result.err, "");
  EXPECT_TRUE(contains(
      read_file(folder.path() + "/aclshmem_" + lines_of(result.out).at(0) + ".log"), "level 5"));
}

}  // namespace
}  // namespace shmsim::test
