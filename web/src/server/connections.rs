//! Connections. One thread moves all bytes, and each request is then worked out on a thread of its own.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tavola_arena::Agent;
use tavola_env::{Error, InputError, OptionName};
use tokio::sync::Semaphore;

use super::{Settings, routes};
use crate::limits;

/// The threads that searches can never take, and that so stay free for people's moves.
const SPARE_THREADS: usize = 64;

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    settings: Settings,
}

impl Server {
    /// Takes the address. Port 0 stands for any free one.
    pub fn bind(address: SocketAddr, settings: Settings) -> Result<Server, Error> {
        settings.agents.iter().try_for_each(|name| Agent::check_name(name))?;
        let refused = |error| {
            let problem = |port: &_| format!("cannot listen on {address}: {error}; try another {port} or host");
            InputError::naming(OptionName::new("port"), problem)
        };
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

    /// In place of `axum::serve`, which cannot limit the size of a head or the time for sending it.
    async fn accept(self) -> std::io::Result<()> {
        self.listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let service = TowerToHyperService::new(routes::router(self.settings));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(limits::SENDING_TIME).max_buf_size(limits::HEAD);
        let permits = Arc::new(Semaphore::new(limits::CONNECTIONS));
        while let Ok(permit) = Arc::clone(&permits).acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // The process may be out of files, until a connection closes.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let connection = http.serve_connection(TokioIo::new(stream), service.clone());
            tokio::spawn(async move {
                // A connection that breaks concerns its client alone.
                let _ = connection.await;
                drop(permit);
            });
        }
        Ok(())
    }
}
