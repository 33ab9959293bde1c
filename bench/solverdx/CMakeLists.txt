# libanyla_bench_solverdx.so, the benchmark's cuSolverDx peer. CMake has no rule for NVIDIA's
# link-time code, so nvcc is run directly.
set(ANYLA_BENCH_MATHDX_SIZES 4 8 16 32 33 48 64 96 128 CACHE STRING "cuSolverDx peer's sizes")
find_path(ANYLA_MATHDX_INCLUDE libcusolverdx.h
          PATHS ${ANYLA_BENCH_MATHDX}/include NO_DEFAULT_PATH REQUIRED)
find_library(ANYLA_MATHDX_LIBRARY NAMES mathdx libmathdx.so.0
             PATHS ${ANYLA_BENCH_MATHDX}/lib NO_DEFAULT_PATH REQUIRED)
if(NOT CMAKE_CUDA_ARCHITECTURES MATCHES "^([0-9]+)(-real)?$")
  message(FATAL_ERROR "anyla: the cuSolverDx peer is built for one GPU; set "
                      "CMAKE_CUDA_ARCHITECTURES to one number, such as 90")
endif()
set(architecture ${CMAKE_MATCH_1})

add_executable(solverdx_generate generate.c)
target_include_directories(solverdx_generate SYSTEM PRIVATE ${ANYLA_MATHDX_INCLUDE})
target_link_libraries(solverdx_generate PRIVATE ${ANYLA_MATHDX_LIBRARY} CUDA::nvrtc)
set_target_properties(solverdx_generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

list(TRANSFORM ANYLA_BENCH_MATHDX_SIZES APPEND .ltoir OUTPUT_VARIABLE device_functions)
set(peer ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libanyla_bench_solverdx.so)
set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++17 -arch=sm_${architecture} -dlto -Xcompiler=-fPIC)
add_custom_command(OUTPUT ${peer}
  COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=${CUDAToolkit_LIBRARY_DIR}
          $<TARGET_FILE:solverdx_generate> ${architecture} ${ANYLA_BENCH_MATHDX_SIZES}
  COMMAND ${nvcc} -I. -dc ${CMAKE_CURRENT_SOURCE_DIR}/lu.cu -o lu.o
  COMMAND ${nvcc} -dlink lu.o ${device_functions} common.fatbin -o linked.o
  COMMAND ${CMAKE_CUDA_COMPILER} --shared --no-device-link lu.o linked.o -o ${peer}
  DEPENDS solverdx_generate lu.cu
  VERBATIM)
add_custom_target(anyla_bench_solverdx ALL DEPENDS ${peer})
