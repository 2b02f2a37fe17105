//! A command's parameters, between their check and their frame.

use alloc::vec::Vec;

use crate::json::{Entries, IntoJson, Json, JsonBuf};

/// The members of an object, in the order in which they are sent.
pub(super) struct Params<'a>(Vec<(&'static str, Option<Value<'a>>)>);

pub(super) enum Value<'a> {
    /// In the client's own spelling.
    Given(Json<'a>),
    Written(JsonBuf),
}

impl<'a> Params<'a> {
    /// The members of `object` that have these names. Of two with one name the last counts.
    pub fn pick(names: impl Iterator<Item = &'static str>, object: Json<'a>) -> Self {
        let mut slots: Vec<_> = names.map(|name| (name, None)).collect();
        for (given, value) in object.members() {
            if let Some((_, slot)) = slots.iter_mut().find(|(name, _)| *name == given) {
                *slot = Some(Value::Given(value));
            }
        }
        Self(slots)
    }

    pub fn written<const N: usize>(members: [(&'static str, JsonBuf); N]) -> Self {
        Self(
            members
                .map(|(name, value)| (name, Some(Value::Written(value))))
                .into(),
        )
    }

    pub fn into_owned(self) -> Params<'static> {
        let own = |value| match value {
            Value::Given(json) => Value::Written(json.into_json()),
            Value::Written(json) => Value::Written(json),
        };
        let slots = self.0.into_iter();
        Params(slots.map(|(name, value)| (name, value.map(own))).collect())
    }

    pub fn get(&self, wanted: &str) -> Option<Json<'_>> {
        let (_, value) = self.0.iter().find(|(name, _)| *name == wanted)?;
        value.as_ref().map(Value::as_json)
    }

    /// The value for one of the names that [`pick`](Self::pick) was given, by its place among them.
    pub fn slot(&mut self, index: usize) -> &mut Option<Value<'a>> {
        &mut self.0[index].1
    }

    /// Writes all but the named one.
    pub fn to_json_without(&self, left_out: Option<&str>) -> JsonBuf {
        let wanted = self.0.iter().filter(|(name, _)| Some(*name) != left_out);
        Entries(wanted.filter_map(|(name, value)| Some((name, value.as_ref()?.as_json()))))
            .into_json()
    }
}

impl Value<'_> {
    pub fn as_json(&self) -> Json<'_> {
        match self {
            Self::Given(json) => *json,
            Self::Written(json) => json.as_json(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_members_are_written_in_our_order_and_in_their_own_spelling() {
        let given = Json::parse(r#"{"b":1,"x":2,"a":[ 1e999 ],"b":3.0}"#).unwrap();
        let params = Params::pick(["a", "c", "b"].into_iter(), given);
        assert_eq!(
            params.to_json_without(None).into_text(),
            r#"{"a":[ 1e999 ],"b":3.0}"#
        );
        assert_eq!(
            params.to_json_without(Some("a")).into_text(),
            r#"{"b":3.0}"#
        );
        assert_eq!(
            ["b", "c", "x"].map(|name| params.get(name).map(Json::text)),
            [Some("3.0"), None, None]
        );
    }
}
