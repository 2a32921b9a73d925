# Turns exports.txt into the version script of libshmsim.

set(list "${CMAKE_CURRENT_LIST_DIR}/exports.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${list}")
file(STRINGS "${list}" c_names REGEX "^[^#:]+$")
file(STRINGS "${list}" cxx_names REGEX "^[^#]*::")
list(TRANSFORM cxx_names REPLACE "^::" "")
list(TRANSFORM cxx_names APPEND "[!A-Za-z0-9_]*")
list(JOIN c_names ";\n" c_names)
list(JOIN cxx_names ";\n" cxx_names)

set(script "${PROJECT_BINARY_DIR}/exports.map")
file(CONFIGURE OUTPUT "${script}" CONTENT
  "{\nglobal:\n${c_names};\nextern \"C++\" {\n${cxx_names};\n};\nlocal: *;\n};\n")
target_link_options(shmsim PRIVATE "LINKER:--version-script=${script}")
set_property(TARGET shmsim APPEND PROPERTY LINK_DEPENDS "${script}")
