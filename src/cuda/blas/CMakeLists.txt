anyla_add_kernels(blas
  SOURCES cublas.cu route.cu
  FAMILIES small_product interleaved_product tiled_product elementwise reduction)
