add_library(anyla_test_plugin SHARED
  dense_jobs.c fft.c link.c machine.c ordering.c sparse_jobs.c streams.c test_plugin.c
  ${PROJECT_SOURCE_DIR}/src/core/library.c)
target_include_directories(anyla_test_plugin INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
find_package(Threads REQUIRED)
target_link_libraries(anyla_test_plugin PRIVATE anyla_plugin_interface anyla_cpu Threads::Threads)

# Makes the devices "cuda:0" and "cuda:1" of the named tests those of the test plugin. Call it after
# anything that replaces their ENVIRONMENT property.
function(anyla_use_test_plugin)
  set_property(TEST ${ARGN} APPEND PROPERTY
    ENVIRONMENT ANYLA_PLUGIN=$<TARGET_FILE:anyla_test_plugin>)
endfunction()
