//! A first-fit heap of a fixed size, which remembers its peak.

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use embedded_alloc::LlffHeap;

/// With what fragmentation wastes.
pub const SIZE: usize = 20 << 10;

struct Measured(LlffHeap, AtomicUsize);

#[global_allocator]
static HEAP: Measured = Measured(LlffHeap::empty(), AtomicUsize::new(0));

pub fn init() {
    let memory = cortex_m::singleton!(: [u8; SIZE] = [0; SIZE]).expect("the heap is set up once");
    // SAFETY: the memory is static, and `singleton!` hands it out only once.
    unsafe { HEAP.0.init(memory.as_mut_ptr() as usize, SIZE) }
}

pub fn peak() -> usize {
    HEAP.1.load(Relaxed)
}

// SAFETY: it passes every call on.
unsafe impl GlobalAlloc for Measured {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { self.0.alloc(layout) };
        self.1.fetch_max(self.0.used(), Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { self.0.dealloc(block, layout) }
    }
}
