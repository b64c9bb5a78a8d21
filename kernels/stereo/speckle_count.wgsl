fn speckle_count() {
    let x = GLOBAL_X; let y = GLOBAL_Y; let pixel = y * p.width + x;
    if x >= p.width || y >= p.height { return; }
    let size = word_at<sizes>(pixel); let parent = word_at<parents>(pixel);
    if size > 0 && parent != pixel { atomic_add<sizes>(START(sizes) + 4 * parent, size); }
}
