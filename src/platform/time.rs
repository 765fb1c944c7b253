//! The clocks. The standard library has none on the web, where the host's take their place.

use std::time::SystemTime;

cfg_select! {
    web => {
        use std::ops::{Add, Sub};
        use std::time::Duration;

        use super::host;

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub struct Instant(Duration);

        impl Instant {
            pub fn now() -> Self {
                Self(host::duration(host::now()))
            }

            pub fn elapsed(self) -> Duration {
                Self::now() - self
            }

            pub fn saturating_duration_since(self, earlier: Self) -> Duration {
                self - earlier
            }
        }

        impl Add<Duration> for Instant {
            type Output = Self;

            fn add(self, time: Duration) -> Self {
                Self(self.0 + time)
            }
        }

        impl Sub for Instant {
            type Output = Duration;

            fn sub(self, earlier: Self) -> Duration {
                self.0.saturating_sub(earlier.0)
            }
        }

        pub fn system_time() -> SystemTime {
            SystemTime::UNIX_EPOCH + host::duration(host::date())
        }
    }
    _ => {
        pub use std::time::Instant;

        pub fn system_time() -> SystemTime {
            SystemTime::now()
        }
    }
}
