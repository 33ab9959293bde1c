enable_language(CXX)
find_package(OpenMP REQUIRED COMPONENTS C)

add_library(anyla_core_fixture STATIC
  chores.c chores_sparse.c endure.c exercise.c fixture.c problem.c problem_call.c sample.c)
target_link_libraries(anyla_core_fixture PUBLIC anyla anyla_test_support m)

function(add_core_program name)
  add_executable(anyla-test-${name} ${ARGN})
  target_link_libraries(anyla-test-${name} PRIVATE anyla_core_fixture)
endfunction()

# The arguments after the name are the command. The caller's choice of device does not apply.
function(add_core_test name)
  add_test(NAME core.${name} COMMAND ${ARGN})
  set_tests_properties(core.${name} PROPERTIES ENVIRONMENT
    "ANYLA_DEVICE=;ANYLA_OPTIONS=;OMP_WAIT_POLICY=passive")
endfunction()

foreach(name IN ITEMS blas_refusals endurance failures process refusals residency settings staging
                      threads traffic)
  add_core_program(${name} ${name}.c)
  target_link_libraries(anyla-test-${name} PRIVATE anyla_test_plugin)
  add_core_test(${name} anyla-test-${name})
  anyla_use_test_plugin(core.${name})
endforeach()
add_core_test(settings.german anyla-test-settings --filter locale)
set_property(TEST core.settings.german APPEND PROPERTY ENVIRONMENT
  LOCPATH=${PROJECT_BINARY_DIR}/tests/market/locales ANYLA_TEST_LOCALE=de_DE)
set_tests_properties(core.settings.german PROPERTIES FIXTURES_REQUIRED german)
target_link_libraries(anyla-test-process PRIVATE OpenMP::OpenMP_C)
if(ANYLA_SANITIZE)
  target_compile_definitions(anyla-test-failures PRIVATE ANYLA_SANITIZED)
else()
  target_sources(anyla-test-failures PRIVATE failing_heap.c)
  target_link_libraries(anyla-test-failures PRIVATE ${CMAKE_DL_LIBS})
  set_property(TEST core.failures APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=1)
endif()

add_executable(anyla-test-unloading unloading.c)
add_dependencies(anyla-test-unloading anyla)
target_include_directories(anyla-test-unloading PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(anyla-test-unloading PRIVATE ANYLA_LIBRARY="$<TARGET_FILE:anyla>")
target_link_libraries(anyla-test-unloading PRIVATE anyla_test_support ${CMAKE_DL_LIBS})
anyla_add_device_tests(core.unloading DEVICES cpu test-plugin cuda COMMAND anyla-test-unloading)

add_core_program(lists lists.c)
add_core_test(lists.cpu anyla-test-lists cpu)
add_core_test(lists.test-plugin anyla-test-lists cuda:1)
anyla_use_test_plugin(core.lists.test-plugin)

add_core_program(mixes mixes.c)
add_core_test(mixes.cpu anyla-test-mixes cpu)
add_core_test(mixes.test-plugin anyla-test-mixes cuda:1)
add_core_test(mixes.two-gpus anyla-test-mixes cuda:1,0 --filter in_pieces)
anyla_use_test_plugin(core.mixes.test-plugin core.mixes.two-gpus)

add_core_program(loader loader.c)
add_library(anyla_stale_plugin MODULE stale_plugin.c)
target_link_libraries(anyla_stale_plugin PRIVATE anyla_plugin_interface)
function(add_loader_test name plugin words)
  add_core_test(loader.${name} anyla-test-loader ${words})
  set_property(TEST core.loader.${name} APPEND PROPERTY ENVIRONMENT ANYLA_PLUGIN=${plugin})
endfunction()
add_loader_test(missing ${CMAKE_CURRENT_BINARY_DIR}/missing.so "missing.so, which does not exist")
add_loader_test(not-a-library ${CMAKE_CURRENT_LIST_FILE} "cannot be loaded")
add_loader_test(not-a-plugin $<TARGET_FILE:anyla> "another build of anyla (unknown")
add_loader_test(stale $<TARGET_FILE:anyla_stale_plugin> "another build of anyla (0.0.0+stale")

foreach(extension IN ITEMS c cpp)
  add_core_program(header-${extension} header.${extension})
  target_compile_options(anyla-test-header-${extension} PRIVATE -pedantic-errors -Wconversion)
  add_core_test(header.${extension} anyla-test-header-${extension})
endforeach()
set_target_properties(anyla-test-header-cpp PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)

add_core_test(exports ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:anyla>
  -DHEADER=${PROJECT_SOURCE_DIR}/include/anyla.h -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)

if(ANYLA_HAVE_CUDA AND NOT ANYLA_SANITIZE)
  add_library(anyla_unfit_driver SHARED unfit_driver.c)
  set_target_properties(anyla_unfit_driver PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME libcuda.so.1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unfit_driver)
  add_core_program(cuda cuda_guest.cu cuda_main.cu cuda_memory.cu cuda_streams.cu)
  target_link_libraries(anyla-test-cuda PRIVATE ${CMAKE_DL_LIBS})
  add_core_program(cuda-alone cuda_alone.cu)
  if(ANYLA_TEST_GPU)
    add_core_test(cuda anyla-test-cuda)
    add_core_test(cuda.alone anyla-test-cuda-alone)
    add_core_test(threads.cuda anyla-test-threads)
    add_core_test(lists.cuda anyla-test-lists cuda)
    add_core_test(mixes.cuda anyla-test-mixes cuda)
    add_core_test(mixes.cuda-twice anyla-test-mixes cuda:0,0 --filter in_pieces)
    set_tests_properties(core.cuda core.cuda.alone core.threads.cuda core.lists.cuda
                         core.mixes.cuda core.mixes.cuda-twice PROPERTIES LABELS gpu)
    set_tests_properties(core.cuda.alone PROPERTIES RUN_SERIAL ON)
  endif()
endif()
