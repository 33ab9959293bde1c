# The plugin carries its own CUDA runtime, and opens the driver and vendor libraries when it needs
# them, so that it loads on any machine.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

foreach(family IN ITEMS blas dense)
  add_subdirectory(${family})
  target_include_directories(anyla_cuda_${family} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
endforeach()

add_library(anyla_cuda MODULE buffers.cu driver.cu plugin.cu queue.cu ../core/library.c)
target_link_libraries(anyla_cuda PRIVATE
  anyla_plugin_interface anyla_cuda_dense anyla_cuda_blas Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(anyla_cuda anyla)
