// What every kernel can use. xtask puts it after cuda.h or opencl.h, and before the declarations
// that it generates: `Params`, `ARGUMENTS`, `GROUP_WIDTH` and `GROUP_HEIGHT`.

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned int u32;
typedef int i32;
typedef float f32;

#define KERNEL(name) ENTRY(GROUP_WIDTH, GROUP_HEIGHT) name(ARGUMENTS)
// Uses few enough registers for this many groups to share a multiprocessor.
#define RESIDENT_KERNEL(name, groups) RESIDENT_ENTRY(GROUP_WIDTH, GROUP_HEIGHT, groups) name(ARGUMENTS)

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

// A large grid takes several launches, each of which says where it starts.
#define GROUP_X (p.first_group_x + LAUNCH_GROUP_X)
#define GROUP_Y (p.first_group_y + LAUNCH_GROUP_Y)
#define GLOBAL_X (GROUP_X * GROUP_WIDTH + THREAD_X)
#define GLOBAL_Y (GROUP_Y * GROUP_HEIGHT + THREAD_Y)

// The rows of a buffer that the kernel reads, and of one that it writes.
typedef struct {
    const GLOBAL u8* start;
    u32 pitch;
} Source;

typedef struct {
    GLOBAL u8* start;
    u32 pitch;
} Target;

DEVICE Source make_source(const GLOBAL u8* start, u32 pitch) {
    Source source = {start, pitch};
    return source;
}

DEVICE Target make_target(GLOBAL u8* start, u32 pitch) {
    Target target = {start, pitch};
    return target;
}

#define SOURCE(name) make_source(name##_buffer + p.name##_offset, p.name##_pitch)
#define TARGET(name) make_target(name##_buffer + p.name##_offset, p.name##_pitch)
// A buffer as one flat array.
#define ARRAY(type, name) ((GLOBAL type*)(name##_buffer + p.name##_offset))
#define ROW(rows, y) ((rows).start + (u64)(u32)(y) * (rows).pitch)
#define ROW_OF(type, rows, y) ((GLOBAL type*)ROW(rows, y))
