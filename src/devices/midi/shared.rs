//! One connection for each port, however many parts of the program use it: Windows lets a port be
//! opened only once, even within a process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::devices::{Connection, DeviceError};

/// The connections that are open, by the names of their ports.
pub struct OpenPorts<T>(Mutex<Vec<(String, Weak<Port<T>>)>>);

struct Port<T> {
    /// Checking can take a millisecond, so it has a lock apart from the one that sending takes.
    connection: Mutex<Box<dyn Connection>>,
    /// It stays set, since a port that is plugged in again needs a new connection.
    is_lost: AtomicBool,
    end: Arc<Mutex<T>>,
}

/// A share of a connection and of its `T`. The last one closes the port.
pub struct Share<T>(Arc<Port<T>>);

impl<T> OpenPorts<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Shares the port's connection if one is open and alive, and otherwise opens it.
    pub fn share(
        &self,
        name: &str,
        open: impl FnOnce() -> Result<(Arc<Mutex<T>>, Box<dyn Connection>), DeviceError>,
    ) -> Result<Share<T>, DeviceError> {
        let mut ports = lock(&self.0);
        ports.retain(|(_, port)| port.strong_count() > 0);
        let named = ports.iter().filter(|(other, _)| other == name);
        if let Some(port) = named.filter_map(|(_, port)| port.upgrade()).find(|it| it.is_alive()) {
            return Ok(Share(port));
        }
        let (end, connection) = open()?;
        let port = Arc::new(Port { connection: connection.into(), is_lost: false.into(), end });
        ports.push((name.to_owned(), Arc::downgrade(&port)));
        Ok(Share(port))
    }
}

impl<T> Port<T> {
    fn is_alive(&self) -> bool {
        let is_lost = !lock(&self.connection).is_alive();
        !(self.is_lost.fetch_or(is_lost, Ordering::Relaxed) || is_lost)
    }
}

impl<T> Share<T> {
    pub fn end(&self) -> MutexGuard<'_, T> {
        lock(&self.0.end)
    }
}

impl<T> Clone for Share<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Send + 'static> Connection for Share<T> {
    fn name(&self) -> String {
        lock(&self.0.connection).name()
    }

    fn is_alive(&mut self) -> bool {
        self.0.is_alive()
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether it is plugged in. Each connection holds a clone.
    #[derive(Clone)]
    struct Cable(Arc<AtomicBool>);

    impl Connection for Cable {
        fn name(&self) -> String {
            String::new()
        }

        fn is_alive(&mut self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }

    #[test]
    fn a_port_is_opened_once_until_it_is_lost_or_let_go() {
        let (ports, cable) = (OpenPorts::<()>::new(), Cable(Arc::new(true.into())));
        let share = |name| ports.share(name, || Ok((Arc::default(), Box::new(cable.clone()))));
        let connections = || Arc::strong_count(&cable.0) - 1;
        let [mut clock, mut keys] = ["synth"; 2].map(|name| share(name).unwrap());
        assert_eq!(connections(), 1);
        let other = share("pads").unwrap();
        assert_eq!(connections(), 2);
        drop(other);

        cable.0.store(false, Ordering::Relaxed);
        assert!(!clock.is_alive());
        cable.0.store(true, Ordering::Relaxed);
        assert!(!keys.is_alive(), "it was plugged in again before this one looked");
        assert!(share("synth").unwrap().is_alive());
        drop((clock, keys));
        assert_eq!(connections(), 0);
    }
}
