# The stand-in for a CANN installation that `shmsim env` points build files at. Apart from the ASC
# language for CMake, it is relative links that give shmsim's files the vendor's names.

set(home "${PROJECT_BINARY_DIR}/${SHMSIM_CANN_FOLDER}")

# Both paths are below the prefix.
function(shmsim_link_to target link)
  cmake_path(GET link PARENT_PATH folder)
  cmake_path(RELATIVE_PATH target BASE_DIRECTORY "${folder}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  file(CREATE_LINK "${target}" "${PROJECT_BINARY_DIR}/${link}" SYMBOLIC)
endfunction()

foreach(name IN ITEMS bisheng ccec shmsim-c++)
  shmsim_link_to(bin/shmsim-c++ ${SHMSIM_CANN_FOLDER}/bin/${name})
endforeach()
shmsim_link_to(bin/shmsim ${SHMSIM_CANN_FOLDER}/bin/shmsim)

foreach(name IN LISTS SHMSIM_VENDOR_LIBRARIES ITEMS shmsim)
  shmsim_link_to(lib/libshmsim.so ${SHMSIM_CANN_FOLDER}/lib64/lib${name}.so)
endforeach()

# The vendor has one include folder where shmsim has several.
file(REMOVE_RECURSE "${home}/include")
foreach(folder IN LISTS SHMSIM_HEADER_FOLDERS)
  set(root "${PROJECT_BINARY_DIR}/${folder}")
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*.h")
  list(FILTER headers EXCLUDE REGEX "^compat/")
  foreach(header IN LISTS headers)
    shmsim_link_to(${folder}/${header} ${SHMSIM_CANN_FOLDER}/include/${header})
  endforeach()
endforeach()
include(header_paths.cmake)

# The other places where build files look. The folder is SHMEM_HOME_PATH too.
foreach(place IN ITEMS ${CMAKE_SYSTEM_PROCESSOR}-linux runtime)
  shmsim_link_to(${SHMSIM_CANN_FOLDER}/include ${SHMSIM_CANN_FOLDER}/${place}/include)
  shmsim_link_to(${SHMSIM_CANN_FOLDER}/lib64 ${SHMSIM_CANN_FOLDER}/${place}/lib64)
endforeach()
# This folder is not on PATH, where its linker would hide the host's.
foreach(name IN ITEMS bisheng ccec)
  shmsim_link_to(bin/shmsim-c++ ${SHMSIM_CANN_FOLDER}/compiler_bin/${name})
endforeach()
foreach(place IN ITEMS compiler/ccec_compiler tools/bisheng_compiler tools/ccec_compiler
                       ${CMAKE_SYSTEM_PROCESSOR}-linux/ccec_compiler)
  shmsim_link_to(${SHMSIM_CANN_FOLDER}/compiler_bin ${SHMSIM_CANN_FOLDER}/${place}/bin)
endforeach()
foreach(place IN ITEMS tools compiler)
  shmsim_link_to(${SHMSIM_CANN_FOLDER}/cmake/ascendc.cmake
    ${SHMSIM_CANN_FOLDER}/${place}/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
endforeach()
foreach(place IN ITEMS tools toolkit/tools)
  shmsim_link_to(${SHMSIM_CANN_FOLDER}/cmake/tikicpulibConfig.cmake
    ${SHMSIM_CANN_FOLDER}/${place}/tikicpulib/lib/cmake/tikicpulibConfig.cmake)
endforeach()
shmsim_link_to(${SHMSIM_CANN_FOLDER}/include
  ${SHMSIM_CANN_FOLDER}/${CMAKE_SYSTEM_PROCESSOR}-linux/pkg_inc)
shmsim_link_to(${SHMSIM_CANN_FOLDER}/lib64 ${SHMSIM_CANN_FOLDER}/${CMAKE_SYSTEM_PROCESSOR}-linux/devlib)
shmsim_link_to(${SHMSIM_CANN_FOLDER}/include ${SHMSIM_CANN_FOLDER}/shmem/include)
shmsim_link_to(${SHMSIM_CANN_FOLDER}/lib64 ${SHMSIM_CANN_FOLDER}/shmem/lib)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  bin/* cmake/* compiler_bin/*)
foreach(file IN LISTS files ITEMS set_env.sh)
  configure_file(${file} "${home}/${file}" COPYONLY)
endforeach()

file(GLOB profiles CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/device/chips/*.toml")
set(socs)
foreach(profile IN LISTS profiles)
  file(STRINGS "${profile}" line REGEX "^soc_name = ")
  string(REGEX MATCH "Ascend[^\"]*" soc "${line}")
  list(APPEND socs ${soc})
endforeach()
file(CONFIGURE OUTPUT "${home}/cmake/chips.cmake" CONTENT "set(SHMSIM_SOC_NAMES \"${socs}\")\n")
