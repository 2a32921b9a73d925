# find_package(tikicpulib): the C++ files of a target that links tikicpulib::<chip> are Ascend C.
get_filename_component(shmsim_file "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
cmake_path(GET shmsim_file PARENT_PATH shmsim_folder)
include("${shmsim_folder}/installation.cmake")
include("${SHMSIM_CANN}/cmake/chips.cmake")

if(NOT TARGET tikicpulib::Ascend910B1)
  # A target cannot hand a launcher to those that link it, so all commands pass through this one.
  get_property(shmsim_launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
  set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE
    "sh \"${SHMSIM_CANN}/cmake/through_bisheng.sh\" ${shmsim_launcher}")
  string(REPLACE Ascend ascend shmsim_spellings "${SHMSIM_SOC_NAMES}")
  string(TOLOWER "${SHMSIM_SOC_NAMES}" shmsim_lower)
  list(APPEND shmsim_spellings ${SHMSIM_SOC_NAMES} ${shmsim_lower})
  list(REMOVE_DUPLICATES shmsim_spellings)
  foreach(shmsim_soc IN LISTS shmsim_spellings)
    add_library(tikicpulib::${shmsim_soc} INTERFACE IMPORTED GLOBAL)
    target_compile_options(tikicpulib::${shmsim_soc} INTERFACE
      "$<$<COMPILE_LANGUAGE:CXX>:--npu-soc=${shmsim_soc}>")
    target_compile_definitions(tikicpulib::${shmsim_soc} INTERFACE
      ASCENDC_CPU_DEBUG=1 __CCE_KT_TEST__=1)
    target_compile_features(tikicpulib::${shmsim_soc} INTERFACE cxx_std_17)
    shmsim_use_cann(tikicpulib::${shmsim_soc} INTERFACE)
  endforeach()
endif()
