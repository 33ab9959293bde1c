anyla_add_kernels(dense
  SOURCES route.cu
  FAMILIES tiny_lu small_lu interleaved_lu small_cholesky small_solve narrow_solve resident_lu
           resident_cholesky resident_solve regroup strip spread_product cluster_panel
           tall_panel summary)
