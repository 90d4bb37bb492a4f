//! A set whose members keep their numbers, and from which the unmarked can be swept.

/// What a table holds. The default is the member numbered 0, which is never looked up.
pub trait Member: Copy + Default {
    /// The high bits choose its bucket.
    fn hash(&self) -> u64;
    fn is_same(&self, other: &Self) -> bool;
}

#[derive(Clone, Copy, Default)]
struct Slot<T> {
    member: T,
    /// The next in its bucket, or the next that is free; 0 at the end.
    next: u32,
}

pub struct Table<T> {
    slots: Vec<Slot<T>>,
    buckets: Vec<u32>,
    /// What is left of a hash after this shift is its bucket.
    shift: u32,
    free: u32,
    count: usize,
    /// Members past which it counts as full, though it still takes more.
    room: usize,
}

const FIRST_BUCKET_BITS: u32 = 8;
/// Slots that are added at a time once it is full.
const OVERDRAFT: usize = 1 << 12;

impl<T: Member> Table<T> {
    pub fn within(bytes: usize) -> Self {
        Self {
            slots: vec![Slot::default()],
            buckets: vec![0; 1 << FIRST_BUCKET_BITS],
            shift: 64 - FIRST_BUCKET_BITS,
            free: 0,
            count: 0,
            // There are up to two buckets for each.
            room: bytes / (size_of::<Slot<T>>() + 2 * size_of::<u32>()),
        }
    }

    /// Whether it holds more than so many eighths of what it has room for.
    #[inline]
    pub fn is_over(&self, eighths: usize) -> bool {
        self.count > self.room / 8 * eighths
    }

    /// One more than the highest number so far.
    pub fn end(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &T {
        &self.slots[number].member
    }

    /// Nothing that decides its hash may be changed.
    #[inline]
    pub fn get_mut(&mut self, number: usize) -> &mut T {
        &mut self.slots[number].member
    }

    /// The number of the member that is the same as this one, which is added if there is none.
    #[inline(always)]
    pub fn number_of(&mut self, member: T) -> u32 {
        let bucket = (member.hash() >> self.shift) as usize;
        let mut number = self.buckets[bucket];
        while number != 0 {
            let slot = &self.slots[number as usize];
            if slot.member.is_same(&member) {
                return number;
            }
            number = slot.next;
        }
        self.add(member, bucket)
    }

    fn add(&mut self, member: T, bucket: usize) -> u32 {
        let slot = Slot { member, next: self.buckets[bucket] };
        let number = match self.free {
            0 => {
                let length = self.slots.len();
                if length == self.slots.capacity() {
                    // Doubling would reach past the limit.
                    let more = length.min(self.room.saturating_sub(length).max(OVERDRAFT));
                    self.slots.reserve_exact(more);
                }
                self.slots.push(slot);
                length as u32
            }
            free => {
                self.free = std::mem::replace(&mut self.slots[free as usize], slot).next;
                free
            }
        };
        self.buckets[bucket] = number;
        self.count += 1;
        if 2 * self.count > self.buckets.len() && self.buckets.len() <= self.room && self.free == 0
        {
            (self.buckets, self.shift) = (vec![0; 2 * self.buckets.len()], self.shift - 1);
            self.sweep(|_, _| true);
        }
        number
    }

    /// Frees every slot for which `keeps` is false, as it must be for those that are free already.
    pub fn sweep(&mut self, mut keeps: impl FnMut(usize, &mut T) -> bool) {
        self.buckets.fill(0);
        (self.free, self.count) = (0, 0);
        for (number, slot) in self.slots.iter_mut().enumerate().skip(1).rev() {
            let first = if keeps(number, &mut slot.member) {
                self.count += 1;
                &mut self.buckets[(slot.member.hash() >> self.shift) as usize]
            } else {
                &mut self.free
            };
            slot.next = std::mem::replace(first, number as u32);
        }
    }
}
