// The words in which CUDA C differs from OpenCL C. opencl.h defines the same names.

typedef unsigned long long u64;
typedef long long i64;

#define NVIDIA_ARCH (__CUDA_ARCH__ / 10)

#define ENTRY(x, y) extern "C" __global__ void __launch_bounds__((x) * (y))
#define RESIDENT_ENTRY(x, y, groups) extern "C" __global__ void __launch_bounds__((x) * (y), groups)
#define DEVICE static __device__ __forceinline__
// Qualifiers of pointers to device and to group memory, and the declaration of group memory.
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define ALIGNED(bytes) __align__(bytes)

#define THREAD_X threadIdx.x
#define THREAD_Y threadIdx.y
#define LAUNCH_GROUP_X blockIdx.x
#define LAUNCH_GROUP_Y blockIdx.y

#define group_barrier() __syncthreads()
// Reads memory that no thread of this launch writes.
#define load_constant(pointer) __ldg(pointer)
// For memory that is not used again soon, and so should not push anything out of the cache.
#define load_streaming(pointer) __ldcs(pointer)
#define store_streaming(pointer, value) __stcs(pointer, value)

#define atomic_add(pointer, value) atomicAdd(pointer, value)
#define atomic_min(pointer, value) atomicMin(pointer, value)
#define atomic_max(pointer, value) atomicMax(pointer, value)
#define atomic_or(pointer, value) atomicOr(pointer, value)

#define popcount(value) __popc(value)
#define clz(value) __clz(value)
#define clamp(value, low, high) min(max(value, low), high)
#define as_float(bits) __uint_as_float(bits)
#define as_uint(value) __float_as_uint(value)
