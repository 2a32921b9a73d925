# clangd and clang-tidy do not run the compiler that compile_commands.json names: they read its
# flags as clang's. So the entries of Ascend C sources come from targets that are never built.
cmake_policy(VERSION 3.25)

# Sets <result> to clang's flags for reading a source that shmsim-c++ compiles with <options>, which
# is one generator expression.
function(shmsim_editor_flags result options)
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/language.cmake")
  cmake_path(SET prefix NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../")
  list(TRANSFORM SHMSIM_SYSTEM_FOLDERS PREPEND "-isystem${prefix}")
  set(is_simt "$<IN_LIST:--enable-simt,${options}>")
  set(is_3510 "$<OR:${is_simt},$<IN_LIST:--npu-arch=dav-3510,${options}>>")
  set(is_2002 "$<IN_LIST:--npu-arch=dav-2002,${options}>")
  set(${result}
    -xcuda ${SHMSIM_LANGUAGE_FLAGS} ${SHMSIM_SYSTEM_FOLDERS} ${SHMSIM_LENIENCY_FLAGS}
    ${SHMSIM_TOOLCHAIN_FLAGS}
    "-DSHMSIM_ARCH=$<IF:${is_3510},3510,$<IF:${is_2002},2002,2201>>"
    "$<${is_simt}:-DSHMSIM_PURE_SIMT;--include=simt_api/device_types.h>"
    # For shmsim/editor_qualifiers.h.
    -Wp,--hipstdpar -Wno-unknown-attributes -Wno-deprecated-volatile -Wno-duplicate-decl-specifier
    # The machine may have a CUDA toolkit.
    -Wno-unknown-cuda-version
    "$<FILTER:${options},INCLUDE,^-([DUI]|std=)>"
    PARENT_SCOPE)
endfunction()
