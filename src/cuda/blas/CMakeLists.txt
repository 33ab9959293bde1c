# Products and vector operations. As with the dense kernels, each family is compiled once for each
# element type.
set(types f32 f64 c64 c128)
set(scalars float double "Complex<float>" "Complex<double>")

add_library(anyla_cuda_blas OBJECT cublas.cu route.cu)
foreach(family IN ITEMS small_product interleaved_product tiled_product elementwise reduction)
  foreach(type scalar IN ZIP_LISTS types scalars)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/${family}_${type}.cu)
    file(CONFIGURE OUTPUT ${unit} CONTENT
         "#define ANYLA_SCALAR ${scalar}\n#include \"cuda/blas/${family}.cu\"\n")
    target_sources(anyla_cuda_blas PRIVATE ${unit})
  endforeach()
endforeach()
target_include_directories(anyla_cuda_blas PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                   ${PROJECT_SOURCE_DIR}/src)
target_compile_options(anyla_cuda_blas PRIVATE --expt-relaxed-constexpr -Xfatbin=-compress-all)
set_target_properties(anyla_cuda_blas PROPERTIES CUDA_VISIBILITY_PRESET hidden)
