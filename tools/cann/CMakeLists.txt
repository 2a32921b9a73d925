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
foreach(place IN ITEMS compiler/ccec_compiler tools/bisheng_compiler tools/ccec_compiler
                       ${CMAKE_SYSTEM_PROCESSOR}-linux/ccec_compiler)
  shmsim_link_to(${SHMSIM_CANN_FOLDER}/bin ${SHMSIM_CANN_FOLDER}/${place}/bin)
endforeach()
shmsim_link_to(${SHMSIM_CANN_FOLDER}/lib64 ${SHMSIM_CANN_FOLDER}/${CMAKE_SYSTEM_PROCESSOR}-linux/devlib)
shmsim_link_to(${SHMSIM_CANN_FOLDER}/include ${SHMSIM_CANN_FOLDER}/shmem/include)
shmsim_link_to(${SHMSIM_CANN_FOLDER}/lib64 ${SHMSIM_CANN_FOLDER}/shmem/lib)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" cmake/*)
foreach(file IN LISTS files ITEMS set_env.sh)
  configure_file(${file} "${home}/${file}" COPYONLY)
endforeach()
