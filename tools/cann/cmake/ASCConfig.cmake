# find_package(ASC): the language ASC, which is Ascend C, and the vendor's functions.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
include("${CMAKE_CURRENT_LIST_DIR}/ascendc.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/operators.cmake")
