//! What a dev server says of itself. The holder passes it on to its peers.

use alloc::string::String;
use alloc::vec::Vec;

use super::hello::LONGEST_PAGE_ID;
use crate::json::{Array, Json, Members, object};
use crate::text::{is_plain_name, prefix};

/// A dev server logs in as a peer does, and lists this feature. An older holder closes on it quietly.
pub(crate) const DEV_SERVER_PROTOCOL: &str = "dev-server/1";
const MOST_URLS: usize = 8;
const LONGEST_URL: usize = 200;
const MOST_CLOSED: usize = 16;
const LONGEST_TROUBLE: usize = 600;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Description {
    /// Where the app is served. It is empty until the dev server knows.
    pub urls: Vec<String>,
    /// What keeps a page from connecting, in the dev server's words.
    pub trouble: Option<String>,
    /// The opened pages that have lately ended for good.
    pub closed: Vec<String>,
}

impl Description {
    /// Leaves out whatever is unfit to show.
    pub fn parse(frame: Json<'_>) -> Self {
        let [urls, trouble, closed] = frame.fields(["urls", "trouble", "closed"]);
        let trouble = trouble.and_then(Json::as_str).filter(|t| !t.is_empty());
        Self {
            urls: texts_in(urls, MOST_URLS, is_fit_url),
            trouble: trouble.map(|text| prefix(&text, LONGEST_TROUBLE).into()),
            closed: texts_in(closed, MOST_CLOSED, |id| is_plain_name(id, LONGEST_PAGE_ID)),
        }
    }

    pub fn members(&self) -> impl Members {
        object! {
            "urls": Array(self.urls.iter().map(String::as_str)),
            "trouble"?: self.trouble.as_deref(),
            "closed": Array(self.closed.iter().map(String::as_str)),
        }
    }
}

fn texts_in(list: Option<Json<'_>>, most: usize, is_fit: fn(&str) -> bool) -> Vec<String> {
    let texts = list.unwrap_or(Json::NULL).elements().flat_map(Json::as_str);
    let fit = texts.filter(|text| is_fit(text));
    fit.take(most).map(Into::into).collect()
}

fn is_fit_url(url: &str) -> bool {
    url.len() <= LONGEST_URL
        && (url.starts_with("http://") || url.starts_with("https://"))
        && url.bytes().all(|byte| byte.is_ascii_graphic())
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use super::*;

    #[test]
    fn what_is_unfit_or_too_much_is_left_out() {
        let many = [r#""http://a""#; 9].join(",");
        let long = "x".repeat(601);
        let text = format!(
            r#"{{"urls":[1,"ftp://a","http://a b","https://{long}",{many}],"trouble":"{long}","closed":["a b","c"]}}"#
        );
        let description = Description::parse(Json::parse(&text).unwrap());
        assert_eq!(description.urls, ["http://a"; 8]);
        assert_eq!(description.trouble.unwrap().len(), 600);
        assert_eq!(description.closed, ["c"]);
        assert_eq!(Description::parse(Json::NULL), Description::default());
    }
}
