//! Union-find over runs.

/// A forest over the runs from `first` on. A node holds its parent, or minus its region's size.
pub struct Regions<'a> {
    pub nodes: &'a mut [isize],
    pub first: usize,
}

impl Regions<'_> {
    pub fn add(&mut self, run: usize, size: usize) {
        self.nodes[run - self.first] = -(size as isize);
    }

    /// The root of a run's region, and the region's size.
    #[inline(always)]
    fn find(&self, mut run: usize) -> (usize, usize) {
        loop {
            match self.nodes[run - self.first] {
                parent @ 0.. => run = parent as usize,
                size => return (run, size.unsigned_abs()),
            }
        }
    }

    #[inline(always)]
    pub fn size(&self, mut run: usize) -> usize {
        // Most runs are this near their root, and a branch would be guessed wrong for every other one.
        for _ in 0..3 {
            let node = self.nodes[run - self.first];
            run = std::hint::select_unpredictable(node < 0, run, node as usize);
        }
        self.find(run).1
    }

    /// Hangs the smaller region on the larger, which keeps the trees shallow.
    #[inline(always)]
    pub fn join(&mut self, a: usize, b: usize) {
        let ((a, a_size), (b, b_size)) = (self.find(a), self.find(b));
        if a != b {
            let (root, child) = if a_size >= b_size { (a, b) } else { (b, a) };
            self.add(root, a_size + b_size);
            self.nodes[child - self.first] = root as isize;
        }
    }
}
