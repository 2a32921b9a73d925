# Puts an operator package together from the notes of operators.cmake.
include_guard(GLOBAL)

function(shmsim_quote result text)
  set(${result} "R\"shmsim(${text})shmsim\"" PARENT_SCOPE)
endfunction()

# Appends three texts to a global property, as a C++ initialiser.
function(shmsim_note_row property first second third)
  foreach(text IN ITEMS first second third)
    shmsim_quote(${text} "${${text}}")
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY ${property} "{${first}, ${second}, ${third}},\n")
endfunction()

# Writes the source of a shmsim::operators::Package, which the function `symbol` returns.
function(shmsim_write_package_record file name symbol kernels)
  get_target_property(base ${kernels} BASE)
  get_target_property(socs ${name}.package SOCS)
  get_property(sources GLOBAL PROPERTY SHMSIM_SOURCES_${kernels})
  get_property(common_options GLOBAL PROPERTY SHMSIM_OPTIONS_)
  get_property(options GLOBAL PROPERTY SHMSIM_OPTIONS_${kernels})
  list(JOIN socs "\", \"" socs)
  shmsim_quote(base "${base}")
  shmsim_quote(cache "${CMAKE_CURRENT_BINARY_DIR}/${name}.variants")
  file(CONFIGURE OUTPUT "${file}" @ONLY CONTENT [[
#include "shmsim/operators/registry.h"

const shmsim::operators::Package& @symbol@() {
  static const shmsim::operators::Package package{"@name@", @base@, @cache@, {"@socs@"},
{@sources@}, {@common_options@@options@}};
  return package;
}

extern "C" {
__attribute__((visibility("default"))) const void* @symbol@_record = &@symbol@();
}
]])
endfunction()

# The installer is a shell script with the archive of the package behind it.
function(shmsim_add_installer name library headers)
  get_target_property(destination ${name}.package DESTINATION)
  set(staged "${CMAKE_CURRENT_BINARY_DIR}/${name}.staged")
  set(installer "${destination}/custom_opp_linux_${CMAKE_SYSTEM_PROCESSOR}.run")
  set(api "${staged}/vendors/${name}/op_api")
  add_custom_command(OUTPUT "${installer}" DEPENDS ${library} VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${api}/include" "${api}/lib" "${destination}"
    COMMAND "${CMAKE_COMMAND}" -E copy ${headers} "${api}/include"
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:${library}>" "${api}/lib/libcust_opapi.so"
    COMMAND sh -c [[{ cat "$1" && tar -cz -C "$2" vendors; } > "$3" && chmod +x "$3"]] sh
      "${SHMSIM_CANN}/cmake/installer.sh" "${staged}" "${installer}")
  target_sources(${name}.package PRIVATE "${installer}")
  set_target_properties(${library} PROPERTIES OUTPUT_NAME cust_opapi)
endfunction()

# A package that is linked as <name>::<name>, after find_package(<name>).
function(shmsim_install_library name library headers objects)
  get_target_property(destination ${name}.package DESTINATION)
  get_target_property(kind ${name}.package KIND)
  if(kind STREQUAL STATIC)
    add_library(${name}.archive STATIC "$<TARGET_OBJECTS:${library}>" ${objects})
    set_target_properties(${name}.archive PROPERTIES LINKER_LANGUAGE CXX)
    set(library ${name}.archive)
    set(link "-Wl,--whole-archive;\${root}/lib/lib${name}.a;-Wl,--no-whole-archive")
  else()
    set(link "\${root}/lib/lib${name}.so")
  endif()
  set_target_properties(${library} PROPERTIES OUTPUT_NAME ${name})
  file(CONFIGURE OUTPUT "${name}-config.cmake" @ONLY CONTENT [[
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(@name@::@name@ INTERFACE IMPORTED)
set_target_properties(@name@::@name@ PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${root}/include;@SHMSIM_CANN@/include"
  INTERFACE_LINK_DIRECTORIES "@SHMSIM_CANN@/lib64"
  INTERFACE_LINK_LIBRARIES "@link@;@SHMSIM_CANN@/lib64/libshmsim.so")
]])
  install(FILES "$<TARGET_FILE:${library}>" DESTINATION "${destination}/lib")
  install(FILES ${headers} DESTINATION "${destination}/include")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}-config.cmake"
    DESTINATION "${destination}/lib/cmake/${name}")
endfunction()

function(shmsim_assemble_package name)
  foreach(role IN ITEMS ACLNN TILING KERNELS)
    get_target_property(${role} ${name}.package ${role}_PARTS)
    if(NOT ${role})
      message(FATAL_ERROR "The package ${name} has no ${role} library. shmsim runs operators "
        "through their aclnn calls, and needs one of each of ACLNN, TILING and the kernels.")
    endif()
  endforeach()
  string(MAKE_C_IDENTIFIER "shmsim_package_${name}" symbol)
  set(record "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cpp")
  shmsim_write_package_record("${record}" ${name} ${symbol} ${KERNELS})
  list(TRANSFORM TILING REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  target_sources(${ACLNN} PRIVATE "${record}" ${objects})
  target_compile_definitions(${ACLNN} PRIVATE SHMSIM_PACKAGE=${symbol})
  foreach(tiling IN LISTS TILING)
    get_target_property(libraries ${tiling} LINK_LIBRARIES)
    set_property(TARGET ${ACLNN} APPEND PROPERTY LINK_LIBRARIES ${libraries})
  endforeach()

  get_target_property(base ${KERNELS} BASE)
  file(GLOB_RECURSE kernel_files "${base}/*.cpp" "${base}/*.h" "${base}/*.hpp")
  string(REGEX REPLACE "[][+.*()^$?|\\\\]" "\\\\\\0" build_tree "${CMAKE_BINARY_DIR}/")
  list(FILTER kernel_files EXCLUDE REGEX "^${build_tree}")
  add_custom_command(OUTPUT ${name}.checked DEPENDS ${ACLNN} ${kernel_files} VERBATIM
    COMMENT "Checking the kernels of ${name}"
    COMMAND "${SHMSIM_CANN}/../operator-tool" check "$<TARGET_FILE:${ACLNN}>" ${symbol}_record
    COMMAND "${CMAKE_COMMAND}" -E touch ${name}.checked)
  add_custom_target(${name}.binary DEPENDS ${name}.checked)
  add_dependencies(${name}.package ${name}.binary)

  get_target_property(folders ${name}.package GENERATED_IN)
  list(TRANSFORM folders APPEND "/aclnn*.h")
  file(GLOB headers ${folders})
  get_target_property(kind ${name}.package KIND)
  if(kind STREQUAL RUN)
    shmsim_add_installer(${name} ${ACLNN} "${headers}")
  else()
    shmsim_install_library(${name} ${ACLNN} "${headers}" "${objects}")
  endif()

  # The names that projects' scripts build. Without CPack, the second is free.
  foreach(step IN ITEMS binary package)
    if(NOT TARGET ${step})
      add_custom_target(${step})
    endif()
    add_dependencies(${step} ${name}.${step})
  endforeach()
endfunction()
