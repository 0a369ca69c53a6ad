//! JSON bodies. Unlike axum's own type, this one limits the time for sending, and refuses with a short message.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::refusal::Refusal;
use crate::limits::SENDING_TIME;

const MEDIA_TYPE: &str = "application/json";

pub struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        let body = serde_json::to_vec(&self.0).expect("answers are plain data");
        ([(CONTENT_TYPE, MEDIA_TYPE)], body).into_response()
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Json<T>, Refusal> {
        // No form on another site can send this type.
        let media_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
        let is_json = media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case(MEDIA_TYPE));
        let body = timeout(SENDING_TIME, Bytes::from_request(request, state))
            .await
            .map_err(|_| {
                Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request's body came too slowly; send it again")
            })?
            .map_err(|rejection| Refusal::new(rejection.status(), "the request's body broke off; send it again"))?;
        if !is_json {
            let message = format!("the Content-Type must be {MEDIA_TYPE}");
            return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
        }
        serde_json::from_slice(&body).map(Json).map_err(|error| {
            let cause: String = error.to_string().chars().filter(|c| !c.is_control()).take(200).collect();
            Refusal::input(format!("the request is not the JSON that this route takes: {cause}"))
        })
    }
}
