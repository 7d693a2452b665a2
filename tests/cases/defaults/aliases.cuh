typedef int number;
typedef int *pointer;

__device__ inline int &pass(int &x) { return x; }

struct parity {
  int odd;
  __device__ parity() : odd(threadIdx.x & 1) {}
  __device__ operator int() const { return odd; }
};
