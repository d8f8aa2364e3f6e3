//! Work that reads a disc or takes long. In a browser it goes to a worker, since the page can neither wait for a file
//! nor spare the time. On the desktop the job's own thread does it, and nothing is copied.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::jobs::Request;
use crate::base::progress::Progress;

/// Work that can be written down, with all that it needs, and so be done elsewhere.
pub trait Errand: Serialize + DeserializeOwned + Send + 'static {
    type Reply: Serialize + DeserializeOwned + Send + 'static;

    /// Does the work here. It should fail soon after the progress is cancelled.
    fn perform(self, progress: &Progress) -> Result<Self::Reply>;
}

/// Has the work done wherever this system does such work.
pub async fn send<E: Errand>(errand: E, progress: &Progress) -> Result<E::Reply> {
    super::system::jobs::send(errand, progress).await
}

/// Makes a job of an errand alone.
pub fn request<E: Errand>(errand: E) -> impl Request<Reply = E::Reply> {
    Sent(errand)
}

struct Sent<E>(E);

impl<E: Errand> Request for Sent<E> {
    type Reply = E::Reply;

    async fn run(self, progress: &Progress) -> Result<E::Reply> {
        send(self.0, progress).await
    }
}

/// Keys are kept, since some types leave a field out or flatten another.
pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok(rmp_serde::to_vec_named(value)?)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(rmp_serde::from_slice(bytes)?)
}

/// For `#[serde(with)]` on an `Arc`, of which the other side gets a copy.
pub mod shared {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(value: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(value, serializer)
    }

    pub fn deserialize<'a, T: Deserialize<'a>, D: Deserializer<'a>>(deserializer: D) -> Result<Arc<T>, D::Error> {
        T::deserialize(deserializer).map(Arc::new)
    }
}

/// For `#[serde(with)]` on a stored value, which goes as the text of its file.
pub mod stored {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    use crate::platform::store::Stored;

    pub fn serialize<T: Stored, S: Serializer>(value: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&value.encode(None).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'a, T: Stored, D: Deserializer<'a>>(deserializer: D) -> Result<Arc<T>, D::Error> {
        let read = T::decode(&String::deserialize(deserializer)?).map_err(de::Error::custom)?;
        Ok(Arc::new(read.value))
    }
}
