add_library(shmsim_llvm INTERFACE)
target_include_directories(shmsim_llvm SYSTEM INTERFACE "${SHMSIM_LLVM}/include")
target_link_libraries(shmsim_llvm INTERFACE shmsim_internal)

# The plugin takes clang and LLVM from the process that loads it. Their headers are so large that
# each of its two folders is one translation unit.
add_library(shmsim_plugin MODULE)
foreach(folder IN ITEMS frontend lowering)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(shmsim_plugin PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
target_link_libraries(shmsim_plugin PRIVATE shmsim_llvm)
target_compile_options(shmsim_plugin PRIVATE -O1 -fvisibility-inlines-hidden)
target_compile_definitions(shmsim_plugin PRIVATE NDEBUG)
set_target_properties(shmsim_plugin PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_MODE GROUP PREFIX "" OUTPUT_NAME compiler
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/shmsim")

# The build tree links to the headers where an installed one holds them.
set(include_folders "")
foreach(component IN ITEMS device runtime)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/shmsim")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${component}/include"
    "${PROJECT_BINARY_DIR}/include/shmsim/${component}" SYMBOLIC)
  list(APPEND include_folders include/shmsim/${component})
endforeach()
list(APPEND include_folders include/shmsim/runtime/compat)

function(shmsim_define_strings target name)
  list(JOIN ARGN "\",\"" strings)
  target_compile_definitions(${target} PRIVATE "${name}=\"${strings}\"")
endfunction()

add_executable(shmsim_cxx driver/main.cpp driver/request.cpp)
# LLVM's support library is linked statically, since loading all of LLVM takes longer than the rest.
target_link_libraries(shmsim_cxx PRIVATE
  shmsim_llvm "${SHMSIM_LLVM}/lib/libLLVMSupport.a" "${SHMSIM_LLVM}/lib/libLLVMDemangle.a")
shmsim_define_strings(shmsim_cxx SHMSIM_CLANG "${SHMSIM_LLVM}/bin/clang++")
shmsim_define_strings(shmsim_cxx SHMSIM_VERSION "${PROJECT_VERSION}")
shmsim_define_strings(shmsim_cxx SHMSIM_INCLUDE_FOLDERS ${include_folders})
shmsim_define_strings(shmsim_cxx SHMSIM_LANGUAGE_FLAGS ${SHMSIM_LANGUAGE_FLAGS})
shmsim_define_strings(shmsim_cxx SHMSIM_LENIENCY_FLAGS ${SHMSIM_LENIENCY_FLAGS})
set_target_properties(shmsim_cxx PROPERTIES
  OUTPUT_NAME shmsim-c++ RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(shmsim_cxx shmsim_plugin)
