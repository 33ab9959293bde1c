# libanyla_lapack.so, a client of the public header alone.
find_package(Threads REQUIRED)

add_library(anyla_lapack SHARED call.c gemm.c lu.c next.c tally.c)
foreach(variant IN ITEMS s:F32 d:F64 c:C64 z:C128)
  string(REGEX MATCH "(.):(.*)" matched ${variant})
  set(entries anyla_lapack_${CMAKE_MATCH_1})
  add_library(${entries} OBJECT entries.c)
  target_compile_definitions(${entries} PRIVATE LETTER=${CMAKE_MATCH_1} TYPE=ANYLA_${CMAKE_MATCH_2})
  target_include_directories(${entries} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_sources(anyla_lapack PRIVATE $<TARGET_OBJECTS:${entries}>)
endforeach()
target_link_libraries(anyla_lapack PRIVATE anyla Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(anyla_lapack PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(anyla_lapack PROPERTIES
  INSTALL_RPATH $ORIGIN
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
