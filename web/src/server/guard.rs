//! Keeps other sites out. A page elsewhere can make a browser send requests here, either openly, which `Origin` shows,
//! or under its own name after pointing that at this machine, which `Host` shows.

use std::net::IpAddr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use tavola_env::InputError;

use super::refusal::Refusal;

#[derive(Clone)]
pub struct Guard {
    /// Names besides `localhost`. An address needs no listing, as no site can point one elsewhere.
    pub names: Vec<String>,
}

impl Guard {
    pub fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let hosts: Vec<_> = headers.get_all(HOST).iter().map(|host| host.to_str().unwrap_or_default()).collect();
        let [host] = hosts[..] else { return Err(Refusal::input("a request must have one Host header")) };
        if !self.goes_by(host) {
            let host = InputError::quote(host);
            return Err(forbidden(format!(
                "this server does not go by {host}; start it with that name in its option `allow-host`"
            )));
        }
        let is_own = |origin: &str| {
            let site = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
            site.is_some_and(|site| site.eq_ignore_ascii_case(host))
        };
        if !headers.get_all(ORIGIN).iter().all(|origin| origin.to_str().is_ok_and(is_own)) {
            return Err(forbidden("this request comes from another site; use the server's own page".into()));
        }
        Ok(())
    }

    fn goes_by(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
        let name = authority.host();
        let mut names = self.names.iter().map(String::as_str).chain(["localhost"]);
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok() || names.any(|known| known.eq_ignore_ascii_case(name))
    }
}

fn forbidden(message: String) -> Refusal {
    Refusal::new(StatusCode::FORBIDDEN, message)
}
