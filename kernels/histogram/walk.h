// Deals the runs of all rows out to the threads in turn, as the host's `Walk` describes.

typedef struct {
    u32 run, y;
} Walk;

DEVICE Walk start_walk(const Params p) {
    Walk walk = {GLOBAL_X % p.row_runs, GLOBAL_X / p.row_runs};
    return walk;
}

DEVICE Walk advance(const Params p, Walk walk) {
    u32 run = walk.run + p.step[0], wraps = run >= p.row_runs;
    Walk next = {wraps ? run - p.row_runs : run, walk.y + p.step[1] + wraps};
    return next;
}
