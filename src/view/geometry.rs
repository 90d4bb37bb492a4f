//! Points and rectangles in layout units. One unit is one pixel at scale 1.

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    /// A size below zero becomes zero.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width: width.max(0.0), height: height.max(0.0) }
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// Moves each side inwards, or outwards for a negative distance.
    pub fn inset(self, across: f32, down: f32) -> Self {
        Self::new(
            self.x + across,
            self.y + down,
            self.width - 2.0 * across,
            self.height - 2.0 * down,
        )
    }

    /// A rectangle of another size with the same centre.
    pub fn centred(self, width: f32, height: f32) -> Self {
        self.inset((self.width - width) / 2.0, (self.height - height) / 2.0)
    }

    /// Takes a strip off the top and returns it. A strip is never larger than what is left.
    pub fn cut_top(&mut self, height: f32) -> Self {
        let strip = Self::new(self.x, self.y, self.width, height.min(self.height));
        self.y += strip.height;
        self.height -= strip.height;
        strip
    }

    pub fn cut_bottom(&mut self, height: f32) -> Self {
        let height = height.clamp(0.0, self.height);
        self.height -= height;
        Self::new(self.x, self.bottom(), self.width, height)
    }

    pub fn cut_left(&mut self, width: f32) -> Self {
        let strip = Self::new(self.x, self.y, width.min(self.width), self.height);
        self.x += strip.width;
        self.width -= strip.width;
        strip
    }

    pub fn cut_right(&mut self, width: f32) -> Self {
        let width = width.clamp(0.0, self.width);
        self.width -= width;
        Self::new(self.right(), self.y, width, self.height)
    }
}
