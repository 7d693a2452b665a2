warpwright_test(structure.layers bash "${CMAKE_CURRENT_SOURCE_DIR}/test_layers.sh" "${TOOL}")
