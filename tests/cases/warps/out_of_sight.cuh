__device__ inline int twice(int x) { return 2 * x; }
__device__ inline void make_odd(int &x) { x = threadIdx.x % 2; }
