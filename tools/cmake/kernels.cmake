# Building programs that hold kernels.

find_program(SHMSIM_LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND "${SHMSIM_LLVM_CONFIG}" --prefix
  OUTPUT_VARIABLE SHMSIM_LLVM OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# What makes clang read Ascend C, given the plugin and shmsim/language.h. CUDA mode supplies the
# language, and nothing of CUDA itself is wanted: no headers, no libraries and no device pass. The
# old CUDA version selects the simplest form of a launch.
set(SHMSIM_LANGUAGE_FLAGS
  --cuda-host-only -nocudainc -nocudalib -nobuiltininc -isystem "${SHMSIM_LLVM}/lib/clang/19/include"
  -Xclang -target-sdk-version=9.0 -Xclang -fcuda-allow-variadic-functions
  -U__CUDA__ -U__NVPTX__ -U__PTX__
  -DSHMSIM_KERNEL_LANGUAGE -D__NPU_HOST__ -D__ASC_NPU_HOST__)
# What bisheng lets pass. `__gm__` in a cast is an attribute that applies to nothing.
set(SHMSIM_LENIENCY_FLAGS -Wno-ignored-attributes -Wno-c++11-narrowing -Wno-cuda-compat)

# shmsim_add_executable(<name> SOURCES <file>... [ARCH <arch>] [OPTIONS <flag>...]
#                       [LIBRARIES <library>...])
# An ordinary executable target whose SOURCES go through shmsim-c++. They see the include folders
# and definitions of the target and its libraries; sources added later go to the C++ compiler.
function(shmsim_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ARCH" "SOURCES;OPTIONS;LIBRARIES")
  if(NOT arg_ARCH)
    set(arg_ARCH dav-2201)
  endif()
  add_executable(${name})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE shmsim ${arg_LIBRARIES})

  set(folders "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  set(flags -std=c++20 "$<IF:$<CONFIG:Debug>,-g,-O1>" ${SHMSIM_WARNINGS}
    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
    "-I$<JOIN:${folders},$<SEMICOLON>-I>" ${arg_OPTIONS})
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME file)
    string(MD5 unique "${source}")
    string(SUBSTRING "${unique}" 0 6 unique)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.${unique}.${file}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND shmsim_cxx --npu-arch=${arg_ARCH} "${flags}" -MD -MF "${object}.d"
        -c "${source}" -o "${object}"
      DEPENDS "${source}" shmsim_cxx shmsim_plugin
      DEPFILE "${object}.d"
      COMMENT "Building Ascend C object ${name}: ${file}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${name} PRIVATE "${object}")
  endforeach()

  # Never built: it gives the sources their entries in compile_commands.json.
  string(REPLACE "dav-" "-DSHMSIM_ARCH=" arch "${arg_ARCH}")
  list(FILTER arg_OPTIONS INCLUDE REGEX "^-[DUI]")
  list(JOIN SHMSIM_LANGUAGE_FLAGS " " language)
  add_library(${name}.sources OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  set_source_files_properties(${arg_SOURCES} PROPERTIES LANGUAGE CXX)
  target_include_directories(${name}.sources PRIVATE "${folders}")
  target_include_directories(${name}.sources SYSTEM PRIVATE
    "$<TARGET_PROPERTY:shmsim_headers,INTERFACE_INCLUDE_DIRECTORIES>")
  target_compile_definitions(${name}.sources PRIVATE "${definitions}")
  target_compile_options(${name}.sources PRIVATE
    "SHELL:-x cuda ${language} -include shmsim/language.h" ${arch} ${SHMSIM_LENIENCY_FLAGS}
    ${arg_OPTIONS})
endfunction()
