add_library(arch SHARED arch.asc)
target_compile_definitions(arch PRIVATE SCALE=2)
ascendc_compile_definitions(arch PRIVATE -DBIAS=3)
target_compile_options(arch PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--cce-auto-sync=off>)

add_library(threads STATIC threads.cpp)
set_source_files_properties(threads.cpp PROPERTIES LANGUAGE ASC)
target_compile_options(threads PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-3510 --enable-simt>)
