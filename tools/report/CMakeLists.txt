find_package(Boost CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

# The page's files are compiled into the command.
foreach(name page.html page.css run.js view.js painter.js selection.js tables.js page.js)
  set(file "${CMAKE_CURRENT_SOURCE_DIR}/page/${name}")
  file(READ "${file}" ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
endforeach()
configure_file(page/page_files.h.in page_files.h @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp tuning/*.cpp)
add_library(shmsim_report STATIC ${sources})
set_target_properties(shmsim_report PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(shmsim_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(shmsim_report
  PUBLIC shmsim_internal
  PRIVATE shmsim_proto_trace Boost::headers ZLIB::ZLIB nlohmann_json::nlohmann_json)
# clang blames us for a deprecated call inside libstdc++ 12's std::stable_sort.
target_compile_options(shmsim_report PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
