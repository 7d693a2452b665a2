if(TARGET warpwright::cuda)
  warpwright_add_kernels(graph-kernels SPECS "${WARPWRIGHT_SPECS}/triad.lua" "${WARPWRIGHT_SPECS}/dot.lua" BACKEND cuda
                         PREGENERATED "${WARPWRIGHT_PREGENERATED}")
  add_executable(graph-cuda main.c)
  target_link_libraries(graph-cuda PRIVATE graph-kernels)
  warpwright_test(examples.graph.cuda ${ON_GPU} "$<TARGET_FILE:graph-cuda>")
endif()
