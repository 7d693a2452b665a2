/* For architectures.lua. */
#if __CUDA_ARCH__ >= 800
#define HAS_COPIES
#define STAGES 4
#else
#define STAGES 2
#endif
