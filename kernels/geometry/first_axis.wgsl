// See first_axis.h.
#define FIRST_BIAS p.first_axis[0]
#define FIRST_SHIFT u32(p.first_axis[1])
#define FIRST_LEAST p.first_axis[2]
#define FIRST_MOST p.first_axis[3]
