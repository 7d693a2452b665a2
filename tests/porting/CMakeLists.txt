# The cases in cases/porting run on the CPU. This sees that nvcc takes them too, which needs no GPU.

warpwright_test(porting.nvcc bash "${CMAKE_CURRENT_SOURCE_DIR}/nvcc.sh" "${TOOL}" "${CMAKE_CUDA_COMPILER}")
