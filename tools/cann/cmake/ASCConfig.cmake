# find_package(ASC): lets project() and enable_language() find the language ASC, which is Ascend C.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
