//! Which handler answers a request, and the guards and limits that it passes first.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::middleware::{map_request, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::{self, MethodRouter};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tavola_arena::Stop;
use tavola_env::{InputError, ScriptError};
use tower_http::limit::RequestBodyLimitLayer;
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::timeout::TimeoutLayer;

use super::guard::Guard;
use super::host::Lab;
use super::json::Json;
use super::refusal::Refusal;
use super::{Settings, assets};
use crate::answers::Answers;
use crate::limits;

type Api = Answers<Lab>;

const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A request goes through the layers from the last to the first.
pub fn router(settings: Settings) -> Router {
    let guard = Guard { names: settings.hosts.clone() };
    let header = |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    Router::new()
        .route("/api/games", get(Lab::games))
        .route("/api/runs", get(Lab::runs))
        .route("/api/open", post(Api::open))
        .route("/api/save", post(Api::save))
        .route("/api/edit", post(Api::edit))
        .route("/api/position", post(Api::position))
        .route("/api/agents", post(Api::agents))
        .route("/api/step", post(Api::step))
        .route("/api/judge", post(Api::judge))
        .route("/api/review", post(Api::review))
        .method_not_allowed_fallback(asset)
        .fallback(asset)
        .layer(TimeoutLayer::with_status_code(StatusCode::GATEWAY_TIMEOUT, limits::ANSWER_TIME))
        .layer(RequestBodyLimitLayer::new(limits::BODY))
        .layer(map_response(explain_limit))
        .layer(map_request(move |request: Request| {
            std::future::ready(guard.check(request.headers()).map(|()| request))
        }))
        .layer(header(CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        .layer(header(X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .layer(header(CACHE_CONTROL, "no-cache"))
        .with_state(Arc::new(Api::new(settings.seed, Lab::new(settings))))
}

fn get(handler: fn(&Lab) -> Value) -> MethodRouter<Arc<Api>> {
    routing::get(move |State(api): State<Arc<Api>>| run_blocking(move |_| Ok(handler(&api.host))))
}

fn post<Q, A>(handler: fn(&Api, Q, Stop) -> Result<A, Refusal>) -> MethodRouter<Arc<Api>>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + 'static,
{
    routing::post(move |State(api): State<Arc<Api>>, Json(query)| run_blocking(move |stop| handler(&api, query, stop)))
}

/// Runs a handler on a thread of its own. This future is dropped when the client hangs up or the time is up, and the
/// handler's `Stop` then says so.
async fn run_blocking<A: Serialize>(handler: impl FnOnce(Stop) -> Result<A, Refusal> + Send + 'static) -> Response {
    let alive = Arc::new(());
    let client = Arc::downgrade(&alive);
    let task = tokio::task::spawn_blocking(move || handler(&|| client.strong_count() == 0).map(Json).into_response());
    task.await.unwrap_or_else(|failed| {
        // Unlike a panic, it has printed nothing.
        if let Some(error) = failed.try_into_panic().ok().and_then(|raised| raised.downcast::<ScriptError>().ok()) {
            log::error!("{}", error.0);
        }
        Refusal::failure("the server failed; its terminal says why").into_response()
    })
}

async fn asset(method: Method, uri: Uri) -> Result<impl IntoResponse, Refusal> {
    assets::find(uri.path()).filter(|_| matches!(method, Method::GET | Method::HEAD)).ok_or_else(|| {
        let request = InputError::quote(&format!("{method} {}", uri.path()));
        Refusal::new(StatusCode::NOT_FOUND, format!("there is no {request}; the page is at /"))
    })
}

/// Gives tower-http's refusals a message that the page can show.
async fn explain_limit(response: Response) -> Response {
    let message = match response.status() {
        StatusCode::PAYLOAD_TOO_LARGE => {
            format!("a request may have at most {} MiB; is it the right file?", limits::BODY >> 20)
        }
        StatusCode::GATEWAY_TIMEOUT => "the agent took too long; choose another".into(),
        _ => return response,
    };
    Refusal::new(response.status(), message).into_response()
}
