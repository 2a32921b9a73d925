cmake_policy(VERSION 3.25)

# shmsim_add_test(<name> [TARGET <executable>] [PES <count>...] [CHECK] [SEED <seed>]
#                 [EXPLORE <seeds>] [TIMEOUT <seconds>] [OPTIONS <option>...] [ARGS <argument>...])
#
# Adds a CTest test that runs the executable, by default the target <name>, under `shmsim run`. With
# several counts there is a test <name>.<count>pes for each; the default is 2. ARGS are by default
# {npes} {pe} {ipport}. At the timeout, by default 300 s, the job shows where every PE stands.
function(shmsim_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CHECK" "TARGET;SEED;EXPLORE;TIMEOUT" "PES;OPTIONS;ARGS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "shmsim_add_test(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_TARGET)
    set(arg_TARGET ${name})
  endif()
  if(NOT DEFINED arg_PES)
    set(arg_PES 2)
  endif()
  if(NOT DEFINED arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  if(NOT DEFINED arg_ARGS AND NOT "ARGS" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    set(arg_ARGS "{npes}" "{pe}" "{ipport}")
  endif()

  set(options ${arg_OPTIONS})
  if(arg_CHECK)
    list(APPEND options --check)
  endif()
  foreach(keyword SEED EXPLORE TIMEOUT)
    if(DEFINED arg_${keyword})
      string(TOLOWER --${keyword} flag)
      list(APPEND options ${flag} ${arg_${keyword}})
    endif()
  endforeach()

  list(LENGTH arg_PES counts)
  foreach(pes IN LISTS arg_PES)
    set(test ${name})
    if(counts GREATER 1)
      string(APPEND test .${pes}pes)
    endif()
    add_test(NAME ${test}
      COMMAND shmsim::launcher run -n ${pes} ${options} -- $<TARGET_FILE:${arg_TARGET}> ${arg_ARGS})
  endforeach()
endfunction()
