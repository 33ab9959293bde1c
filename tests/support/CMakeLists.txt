find_package(Threads REQUIRED)

add_library(anyla_test_support STATIC check.c)
target_include_directories(anyla_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(anyla_test_support PUBLIC Threads::Threads)
