// The words in which OpenCL C differs from CUDA C. cuda.h defines the same names.
// The driver defines NVIDIA_ARCH: the GPU's CUDA architecture where inline PTX works, else 0.

#pragma OPENCL FP_CONTRACT OFF

typedef ulong u64;
typedef long i64;

#define ENTRY(x, y) __kernel __attribute__((reqd_work_group_size(x, y, 1))) void
#define RESIDENT_ENTRY(x, y, groups) ENTRY(x, y)
#define DEVICE static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

#define THREAD_X ((uint)get_local_id(0))
#define THREAD_Y ((uint)get_local_id(1))
#define LAUNCH_GROUP_X ((uint)get_group_id(0))
#define LAUNCH_GROUP_Y ((uint)get_group_id(1))

#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define load_constant(pointer) (*(pointer))
#define load_streaming(pointer) (*(pointer))
#define store_streaming(pointer, value) (*(pointer) = (value))

#define make_uint2(x, y) ((uint2)(x, y))
#define make_uint4(x, y, z, w) ((uint4)(x, y, z, w))
#define make_float2(x, y) ((float2)(x, y))
