set(llvm "${SHMSIM_LLVM}")
if(CMAKE_CROSSCOMPILING)
  string(PREPEND llvm "${CMAKE_SYSROOT}")
endif()
add_library(shmsim_llvm INTERFACE)
target_include_directories(shmsim_llvm SYSTEM INTERFACE "${llvm}/include")
target_link_libraries(shmsim_llvm INTERFACE shmsim_internal)

# The plugin takes clang and LLVM from the process that loads it. Their headers are so large that
# each of its folders is one translation unit, and the pipeline's one file joins another.
add_library(shmsim_plugin MODULE pipeline/device.cpp)
foreach(folder IN ITEMS frontend lowering threads host_code)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(shmsim_plugin PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_source_files_properties(pipeline/device.cpp PROPERTIES UNITY_GROUP lowering)
target_link_libraries(shmsim_plugin PRIVATE shmsim_llvm)
target_compile_options(shmsim_plugin PRIVATE -O1 -fvisibility-inlines-hidden)
target_compile_definitions(shmsim_plugin PRIVATE NDEBUG)
set_target_properties(shmsim_plugin PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_MODE GROUP PREFIX "" OUTPUT_NAME compiler
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/shmsim")

function(shmsim_define_strings target name)
  list(JOIN ARGN "\",\"" strings)
  target_compile_definitions(${target} PRIVATE "${name}=\"${strings}\"")
endfunction()

add_executable(shmsim_cxx driver/files.cpp driver/main.cpp driver/outputs.cpp driver/request.cpp)
if(NOT SHMSIM_PLAIN_BUILD)
  add_executable(shmsim::compiler ALIAS shmsim_cxx)
  add_library(shmsim::plugin ALIAS shmsim_plugin)
endif()
# These are linked statically, since loading all of LLVM takes longer than the rest.
target_link_libraries(shmsim_cxx PRIVATE shmsim_llvm ${CMAKE_DL_LIBS})
foreach(library IN ITEMS clangDriver LLVMOption LLVMBinaryFormat LLVMSupport LLVMDemangle)
  target_link_libraries(shmsim_cxx PRIVATE "${llvm}/lib/lib${library}.a")
endforeach()
shmsim_define_strings(shmsim_cxx SHMSIM_LLVM "${SHMSIM_LLVM}")
shmsim_define_strings(shmsim_cxx SHMSIM_VERSION "${PROJECT_VERSION}")
foreach(list IN ITEMS LANGUAGE_FLAGS LENIENCY_FLAGS SYSTEM_FOLDERS VENDOR_LIBRARIES)
  shmsim_define_strings(shmsim_cxx SHMSIM_${list} ${SHMSIM_${list}})
endforeach()
set_target_properties(shmsim_cxx PROPERTIES
  UNITY_BUILD ON OUTPUT_NAME shmsim-c++ RUNTIME_OUTPUT_DIRECTORY "${SHMSIM_BIN}")
add_dependencies(shmsim_cxx shmsim_plugin)
