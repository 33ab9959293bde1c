option(ANYLA_TEST_GPU "Register the tests that need a real GPU" OFF)

if(ANYLA_TEST_GPU AND NOT ANYLA_HAVE_CUDA)
  message(FATAL_ERROR "ANYLA_TEST_GPU needs the CUDA plugin: install nvcc, and leave ANYLA_CUDA on")
endif()
if(NOT ANYLA_TEST_GPU)
  message(STATUS "anyla: leaving out the tests that need a GPU; -DANYLA_TEST_GPU=ON adds them")
endif()

foreach(part IN ITEMS support plugin core conformance cli install)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
