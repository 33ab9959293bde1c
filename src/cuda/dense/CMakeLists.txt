# The dense kernels. Each family is compiled once for each element type, so that builds run in
# parallel and a program loads only the kernels that it uses.
set(families small_lu small_cholesky small_solve narrow_solve resident_lu resident_cholesky
             resident_solve strip cluster_panel tall_panel summary)
set(scalar_f32 float)
set(scalar_f64 double)
set(scalar_c64 "Complex<float>")
set(scalar_c128 "Complex<double>")

add_library(anyla_cuda_dense OBJECT route.cu)
foreach(family IN LISTS families)
  foreach(type IN ITEMS f32 f64 c64 c128)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/${family}_${type}.cu)
    file(CONFIGURE OUTPUT ${unit} CONTENT
         "#define ANYLA_SCALAR ${scalar_${type}}\n#include \"cuda/dense/${family}.cu\"\n")
    target_sources(anyla_cuda_dense PRIVATE ${unit})
  endforeach()
endforeach()
target_include_directories(anyla_cuda_dense PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                    ${PROJECT_SOURCE_DIR}/src)
target_compile_options(anyla_cuda_dense PRIVATE --expt-relaxed-constexpr -Xfatbin=-compress-all)
set_target_properties(anyla_cuda_dense PROPERTIES CUDA_VISIBILITY_PRESET hidden)
