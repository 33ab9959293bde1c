add_executable(anyla-test-drop-in drop_in.c)
target_link_libraries(anyla-test-drop-in PRIVATE anyla_lapack anyla anyla_test_support m)

add_executable(anyla-test-automatic automatic.c)
target_link_libraries(anyla-test-automatic PRIVATE
  anyla_lapack anyla anyla_test_plugin anyla_test_support m)

# Its own names are exported, as those of a program that loads plugins are.
add_executable(anyla-test-foreign-blas foreign_blas.c)
target_link_libraries(anyla-test-foreign-blas PRIVATE anyla anyla_test_support ${CMAKE_DL_LIBS} m)
set_target_properties(anyla-test-foreign-blas PROPERTIES ENABLE_EXPORTS ON)

anyla_add_device_tests(lapack.calls DEVICES auto cpu test-plugin cuda COMMAND anyla-test-drop-in)
anyla_add_device_tests(lapack.foreign-blas DEVICES cpu COMMAND anyla-test-foreign-blas)
set_property(TEST lapack.foreign-blas.cpu APPEND PROPERTY ENVIRONMENT
  OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1)

# The CPU that "auto" weighs is the same on every machine.
anyla_add_device_tests(lapack.choice DEVICES auto COMMAND anyla-test-automatic)
set_property(TEST lapack.choice.auto APPEND PROPERTY ENVIRONMENT
  ANYLA_ISA=baseline OMP_NUM_THREADS=1)
anyla_use_test_plugin(lapack.choice.auto)

# A program built without a sanitizer cannot load a library built with one.
set(drop_in $<TARGET_FILE:anyla_lapack>)
anyla_add_device_tests(lapack.netlib DEVICES cpu cuda LABELS no-sanitizer
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/netlib.sh ${drop_in})
anyla_add_device_tests(lapack.routing DEVICES auto LABELS no-sanitizer
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/routing.sh ${drop_in} $<TARGET_FILE:anyla_test_plugin>)
