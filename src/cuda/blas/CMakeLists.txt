add_library(anyla_cuda_blas OBJECT cublas.cu)
target_include_directories(anyla_cuda_blas PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                   ${PROJECT_SOURCE_DIR}/src)
target_compile_options(anyla_cuda_blas PRIVATE --expt-relaxed-constexpr -Xfatbin=-compress-all)
set_target_properties(anyla_cuda_blas PROPERTIES CUDA_VISIBILITY_PRESET hidden)
