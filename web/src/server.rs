//! Connections. One thread moves all bytes, and each request is then worked out on a thread of its own.

use std::convert::Infallible;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tavola_env::Error;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::guard::Guard;
use crate::refusal::Refusal;
use crate::routes::{Answer, Routes};
use crate::{Settings, limits, roster};

/// The threads that searches can never take, and that so stay free for people's moves.
const SPARE_THREADS: usize = 64;
const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    settings: Settings,
}

struct Site {
    guard: Guard,
    routes: Routes,
}

impl Server {
    /// Takes the address. Port 0 stands for any free one.
    pub fn bind(address: SocketAddr, settings: Settings) -> Result<Server, Error> {
        settings.agents.iter().try_for_each(|name| roster::check_guest(name))?;
        let refused =
            |error| Error::input(format!("cannot listen on {address}: {error}; try another --port or --host"));
        let listener = TcpListener::bind(address).map_err(refused)?;
        Ok(Server { address: listener.local_addr().map_err(refused)?, listener, settings })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<(), Error> {
        let threads = self.settings.threads + limits::WAITING + SPARE_THREADS;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().max_blocking_threads(threads).build();
        let served = runtime.and_then(|runtime| runtime.block_on(self.accept()));
        served.map_err(|error| Error::Failure(format!("cannot start the server: {error}")))
    }

    async fn accept(self) -> std::io::Result<()> {
        self.listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let guard = Guard { names: self.settings.hosts.clone() };
        let site = Arc::new(Site { guard, routes: Routes::new(self.settings) });
        let places = Arc::new(Semaphore::new(limits::CONNECTIONS));
        while let Ok(place) = Arc::clone(&places).acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // The process may be out of files, until a connection closes.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let site = Arc::clone(&site);
            tokio::spawn(async move {
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(limits::SENDING_TIME);
                http.max_buf_size(limits::HEAD);
                let service = service_fn(|request| respond(Arc::clone(&site), request));
                // A connection that breaks concerns its client alone.
                let _ = http.serve_connection(TokioIo::new(stream), service).await;
                drop(place);
            });
        }
        Ok(())
    }
}

async fn respond(site: Arc<Site>, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Infallible> {
    let (status, Answer { media_type, body }) = match answer(site, request).await {
        Ok(answer) => (StatusCode::OK, answer),
        Err(Refusal { status, message }) => (status, Answer::json(&serde_json::json!({"error": message}))),
    };
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    let retry = (status == StatusCode::SERVICE_UNAVAILABLE).then_some((header::RETRY_AFTER, "1"));
    let headers = headers.into_iter().chain(retry).map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    Ok(response)
}

async fn answer(site: Arc<Site>, request: Request<Incoming>) -> Result<Answer, Refusal> {
    let (head, body) = request.into_parts();
    site.guard.check(&head.headers)?;
    let request = Request::from_parts(head, read(body).await?);
    // This future is dropped when the client hangs up, and ends when the time is up. Either way the work should stop.
    let waiting = Arc::new(());
    let asker = Arc::downgrade(&waiting);
    let work = move || site.routes.answer(&request, &|| asker.strong_count() == 0);
    match timeout(limits::ANSWER_TIME, tokio::task::spawn_blocking(work)).await {
        Ok(Ok(answer)) => answer,
        Ok(Err(_)) => Err(Refusal::failure("the server failed; its terminal says why")),
        Err(_) => Err(Refusal::new(StatusCode::GATEWAY_TIMEOUT, "the agent took too long; choose another")),
    }
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large = || {
        let message = format!("a request may have at most {} MiB; is it the right file?", limits::BODY >> 20);
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    if body.size_hint().lower() > limits::BODY as u64 {
        return Err(too_large());
    }
    match timeout(limits::SENDING_TIME, Limited::new(body, limits::BODY).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(Refusal::input("the request's body broke off; send it again")),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request's body came too slowly; send it again")),
    }
}
