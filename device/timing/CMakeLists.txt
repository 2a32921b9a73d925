find_package(tomlplusplus REQUIRED GLOBAL)
shmsim_component(timing tomlplusplus::tomlplusplus)

file(GLOB profiles CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/device/chips/*.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profiles})
set(profile_entries "")
foreach(profile IN LISTS profiles)
  cmake_path(GET profile STEM name)
  file(READ "${profile}" text)
  string(APPEND profile_entries "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
configure_file(built_in_profiles.cpp.in built_in_profiles.cpp @ONLY)
target_sources(shmsim_timing PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/built_in_profiles.cpp")
# Small records of counts are returned word by word. To add two at once, the host would have to wait
# for those stores.
target_compile_options(shmsim_timing PRIVATE -fno-tree-slp-vectorize)
