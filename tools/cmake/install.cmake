# The packages for CMake and pkg-config, which serve the build tree too, and what is installed.

if(NOT TARGET shmsim_testing)
  message(FATAL_ERROR "The test library needs GoogleTest, which was not found")
endif()
set(product shmsim shmsim_cxx shmsim_gateway shmsim_launcher shmsim_operator_tool shmsim_plugin
  shmsim_testing shmsim_tls)
add_custom_target(product DEPENDS ${product})

foreach(name IN ITEMS headers launcher plugin testing)
  set_target_properties(shmsim_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
set_target_properties(shmsim_cxx PROPERTIES EXPORT_NAME compiler)

install(TARGETS shmsim shmsim_headers shmsim_cxx shmsim_launcher EXPORT targets
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS shmsim_plugin EXPORT targets DESTINATION lib/shmsim)
install(TARGETS shmsim_gateway shmsim_operator_tool shmsim_tls DESTINATION lib/shmsim)
install(TARGETS shmsim_testing EXPORT testing_targets DESTINATION lib)

set(package "${PROJECT_BINARY_DIR}/${SHMSIM_PACKAGE_FOLDER}")
foreach(set IN ITEMS targets testing_targets)
  export(EXPORT ${set} NAMESPACE shmsim:: FILE "${package}/${set}.cmake")
  install(EXPORT ${set} NAMESPACE shmsim:: DESTINATION ${SHMSIM_PACKAGE_FOLDER})
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${package}/shmsimConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
configure_file("${CMAKE_CURRENT_LIST_DIR}/package/shmsimConfig.cmake" "${package}/" COPYONLY)
install(DIRECTORY "${package}/" DESTINATION ${SHMSIM_PACKAGE_FOLDER} REGEX "targets\\.cmake$" EXCLUDE)

list(TRANSFORM SHMSIM_HEADER_FOLDERS PREPEND "-I\${prefix}/" OUTPUT_VARIABLE include_flags)
list(JOIN include_flags " " include_flags)
configure_file("${CMAKE_CURRENT_LIST_DIR}/package/shmsim.pc.in" lib/pkgconfig/shmsim.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/lib/pkgconfig/shmsim.pc" DESTINATION lib/pkgconfig)

install(DIRECTORY "${PROJECT_BINARY_DIR}/${SHMSIM_CANN_FOLDER}/" DESTINATION ${SHMSIM_CANN_FOLDER}
  USE_SOURCE_PERMISSIONS)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/shmsim" DESTINATION share)  # For gdb.
install(FILES README.md CHANGELOG.md DESTINATION share/doc/shmsim)
install(DIRECTORY docs examples DESTINATION share/doc/shmsim PATTERN CMakeLists.txt EXCLUDE)
