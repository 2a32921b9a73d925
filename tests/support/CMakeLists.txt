add_library(shmsim_test_support STATIC
  files.cpp hosts.cpp isolation.cpp jobs.cpp leftovers.cpp process.cpp spreading.cpp)
set_target_properties(shmsim_test_support PROPERTIES UNITY_BUILD ON)
target_link_libraries(shmsim_test_support PUBLIC shmsim_internal)
target_compile_definitions(shmsim_test_support PRIVATE
  SHMSIM_BINARY_DIR="${PROJECT_BINARY_DIR}" SHMSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(SHMSIM_SANITIZE STREQUAL "address")
  target_compile_definitions(shmsim_test_support INTERFACE SHMSIM_ADDRESS_SANITIZER)
endif()

add_executable(old_linux old_linux.cpp)
target_compile_options(old_linux PRIVATE ${SHMSIM_WARNINGS})

# libshmsim with nothing hidden, for the tests of its parts.
get_property(components GLOBAL PROPERTY SHMSIM_COMPONENTS)
add_library(shmsim_open SHARED)
set_target_properties(shmsim_open PROPERTIES
  OUTPUT_NAME shmsim LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_options(shmsim_open PRIVATE ${SHMSIM_LIBRARY_OPTIONS})
target_link_libraries(shmsim_open PUBLIC shmsim_headers PRIVATE ${components})

# `tools/dev sanitize` builds this target, and runs the tests with the label of the same name.
add_custom_target(sanitized)
function(shmsim_run_sanitized test target)
  set_property(TEST ${test} APPEND PROPERTY LABELS sanitized)
  add_dependencies(sanitized ${target})
endfunction()

# shmsim_fuzzer(<name> SOURCES <file>... COVERS <library> RUNS <count> [ARGUMENTS <argument>...])
# A libFuzzer target, guided by the code of one library, and a brief, seeded run of it as a test.
function(shmsim_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "COVERS;RUNS" "SOURCES;ARGUMENTS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_COVERS})
  if(NOT SHMSIM_SANITIZE STREQUAL "address")
    # Never built: it gives the sources their entries in compile_commands.json.
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
  endif()
  target_compile_options(${arg_COVERS} PRIVATE -fsanitize=fuzzer-no-link
    "-fsanitize-coverage-allowlist=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fuzzer_allowlist.txt")
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_test(NAME ${name} COMMAND ${name} -seed=1 -runs=${arg_RUNS} -verbosity=0 ${arg_ARGUMENTS})
  shmsim_run_sanitized(${name} ${name})
endfunction()

# shmsim_gtest(<target> [MULTI_PROCESS] [DRAIN_LATE] [SANITIZED] [ALONE] [INSIDES]
#              [SHARDS <count>] [TIMEOUT <seconds>])
# Links a GoogleTest executable with main(), the library and this folder, and makes it one CTest
# test, or <count> that run side by side. DRAIN_LATE adds the same again as <target>.drain_late, in
# which operations stay in their queues for as long as the rules allow. MULTI_PROCESS is for tests
# that run jobs of several PEs, and gives them the label multi_process and only the system calls of
# Linux 4.19. ALONE leaves out the library and the launcher, for a test that links only its own
# component. INSIDES is for one that calls what the library hides. SANITIZED is for the tests that
# `tools/dev sanitize` runs.
function(shmsim_gtest target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALONE;DRAIN_LATE;INSIDES;MULTI_PROCESS;SANITIZED"
    "SHARDS;TIMEOUT" "")
  if(NOT arg_SHARDS)
    set(arg_SHARDS 1)
  endif()
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 600)
  endif()
  if(CMAKE_CROSSCOMPILING)
    # qemu 7.2 keeps a record for each page of a device's memory, which takes each PE seconds.
    math(EXPR arg_TIMEOUT "5 * ${arg_TIMEOUT}")
  endif()
  target_link_libraries(${target} PRIVATE shmsim_test_support GTest::gtest_main)
  if(NOT arg_ALONE)
    target_link_libraries(${target} PRIVATE $<IF:$<BOOL:${arg_INSIDES}>,shmsim_open,shmsim>)
    add_dependencies(${target} shmsim_launcher shmsim)
  endif()

  set(command ${target})
  if(arg_MULTI_PROCESS AND NOT CMAKE_CROSSCOMPILING)
    set(command old_linux $<TARGET_FILE:${target}>)
    add_dependencies(${target} old_linux)
  endif()

  set(modes 0)
  if(arg_DRAIN_LATE)
    list(APPEND modes 1)
  endif()
  math(EXPR last_shard "${arg_SHARDS} - 1")
  foreach(late IN LISTS modes)
    foreach(shard RANGE ${last_shard})
      set(name ${target})
      set(environment "")
      if(late)
        string(APPEND name .drain_late)
        list(APPEND environment SHMSIM_DRAIN_LATE=1)
      endif()
      if(last_shard)
        string(APPEND name .${shard})
        list(APPEND environment GTEST_TOTAL_SHARDS=${arg_SHARDS} GTEST_SHARD_INDEX=${shard})
      endif()
      add_test(NAME ${name} COMMAND ${command} --gtest_brief=1)
      set_tests_properties(${name} PROPERTIES TIMEOUT ${arg_TIMEOUT} ENVIRONMENT "${environment}")
      if(arg_MULTI_PROCESS)
        set_property(TEST ${name} APPEND PROPERTY LABELS multi_process)
      endif()
      if(arg_SANITIZED AND NOT late)
        shmsim_run_sanitized(${name} ${target})
      endif()
    endforeach()
  endforeach()
endfunction()

# shmsim_rerun_on_hosts(<target> jobs|forks [<filter>])
# Runs these of its tests again, as <target>.on_hosts, with their PEs on two; see spreading.h.
function(shmsim_rerun_on_hosts target spread)
  if(NOT CMAKE_CROSSCOMPILING)
    list(TRANSFORM ARGN PREPEND --gtest_filter=)
    add_test(NAME ${target}.on_hosts COMMAND old_linux $<TARGET_FILE:${target}> --gtest_brief=1 ${ARGN})
    set_tests_properties(${target}.on_hosts PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
      ENVIRONMENT SHMSIM_TEST_SPREAD=${spread} LABELS multi_process)
    add_dependencies(${target} shmsim_gateway)
  endif()
endfunction()

# shmsim_scenario_test(<name> SOURCES <file>... PROGRAMS <program>... [DRAIN_LATE] [INSIDES])
# A test that runs jobs. Each program that is no target yet is built from <program>.cpp.
function(shmsim_scenario_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DRAIN_LATE;INSIDES" "" "SOURCES;PROGRAMS")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  target_compile_options(${name} PRIVATE -O0)
  foreach(program IN LISTS arg_PROGRAMS)
    if(NOT TARGET ${program})
      shmsim_add_executable(${program} SOURCES ${program}.cpp)
    endif()
    target_include_directories(${program} PRIVATE "${PROJECT_SOURCE_DIR}")
    add_dependencies(${name} ${program})
  endforeach()
  foreach(option DRAIN_LATE INSIDES)
    if(arg_${option})
      list(APPEND options ${option})
    endif()
  endforeach()
  shmsim_gtest(${name} MULTI_PROCESS ${options})
endfunction()
