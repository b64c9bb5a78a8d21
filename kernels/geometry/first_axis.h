// How a resize rounds its horizontal sums: what it adds, the bits that it drops, and the bounds after that.
#define FIRST_BIAS p.first_axis[0]
#define FIRST_SHIFT ((u32)p.first_axis[1])
#define FIRST_LEAST p.first_axis[2]
#define FIRST_MOST p.first_axis[3]
