foreach(page README.md docs/tutorial.md)
  cmake_path(GET page STEM name)
  string(TOLOWER ${name}_test name)
  add_test(NAME ${name} COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/follow_page.py"
    "${PROJECT_SOURCE_DIR}/${page}" "${PROJECT_BINARY_DIR}/bin")
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS multi_process)
endforeach()

add_test(NAME links_test COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/check_links.py")
