// Deals the runs of all rows out to the threads in turn, as the host's `Walk` describes.

struct Walk { run: u32, y: u32 }

fn start_walk() -> Walk { return Walk(GLOBAL_X % p.row_runs, GLOBAL_X / p.row_runs); }

fn advance(walk: Walk) -> Walk {
    let run = walk.run + p.step[0];
    let wraps = run >= p.row_runs;
    return Walk(select(run, run - p.row_runs, wraps), walk.y + p.step[1] + u32(wraps));
}
