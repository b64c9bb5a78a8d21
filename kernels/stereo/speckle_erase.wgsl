fn speckle_erase() {
    let x = GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    let parent = word_at<parents>(y * p.width + x);
    if word_at<sizes>(parent) > p.max_size { return; }
    if word_at<sizes>(word_at<parents>(parent)) <= p.max_size { store_i16<map>(ROW(map, y) + 2 * x, p.invalid); }
}
