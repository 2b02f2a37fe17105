//! Numbers for the core's ids, which are opaque.

use std::collections::BTreeMap;

pub struct Handles<Id, Value = ()> {
    by_handle: BTreeMap<u32, (Id, Value)>,
    by_id: BTreeMap<Id, u32>,
    last: u32,
}

impl<Id, Value> Default for Handles<Id, Value> {
    fn default() -> Self {
        Self {
            by_handle: BTreeMap::new(),
            by_id: BTreeMap::new(),
            last: 0,
        }
    }
}

impl<Id: Copy + Ord, Value> Handles<Id, Value> {
    pub fn add(&mut self, id: Id, value: Value) -> u32 {
        self.last = self.last.checked_add(1).unwrap_or(1);
        self.by_handle.insert(self.last, (id, value));
        self.by_id.insert(id, self.last);
        self.last
    }

    pub fn handle_of(&self, id: Id) -> Option<u32> {
        self.by_id.get(&id).copied()
    }

    pub fn get(&mut self, handle: u32) -> Option<(Id, &mut Value)> {
        let (id, value) = self.by_handle.get_mut(&handle)?;
        Some((*id, value))
    }

    pub fn remove(&mut self, handle: u32) -> Option<(Id, Value)> {
        let entry = self.by_handle.remove(&handle)?;
        self.by_id.remove(&entry.0);
        Some(entry)
    }
}
